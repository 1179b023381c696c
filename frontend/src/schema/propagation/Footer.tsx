import { Anchor, Button, Checkbox, Group, Input, Stack, Text } from "@mantine/core";
import { ChevronDown, ChevronUp, Square, Undo2 } from "lucide-react";
import { useState } from "react";
import { ApiError } from "../../api/client";
import { useGraph } from "../../flow/queries";
import { SpecField } from "../../partitions/SpecField";
import { FormDialog } from "../../shell/FormDialog";
import { count } from "../../shell/format";
import { ErrorNotice } from "../../shell/Notice";
import { isAcceptable, standingOf } from "./report";
import type { PartProps } from "./requests";

/** What accepting all does. */
function outlook({ report, stops }: PartProps): string {
  const open = stops.filter((stop) => isAcceptable(stop, report.options));
  const updates = open.filter((stop) => stop.status === "needs_update").length;
  const runs = open.filter((stop) => stop.status === "needs_run").length;
  const pivots = open.filter((stop) => stop.refreshes).length;
  const parts = [
    updates && `makes ${count(updates, "update")}`,
    runs && report.options.rebuild_runtime && `runs ${count(runs, "recipe")}`,
    pivots && `refreshes ${count(pivots, "pivot")}`,
  ].filter((part) => typeof part === "string");
  if (!parts.length) return "";
  return `This ${new Intl.ListFormat("en-GB").format(parts)}. No data is deleted.`;
}

export function Footer({ onDone, ...props }: PartProps & { onDone: () => void }) {
  const { report, stops, controls } = props;
  const { busy, error } = controls;
  const graph = useGraph();
  const [opened, setOpened] = useState(false);
  const specError = error instanceof ApiError && error.field?.endsWith("partitions") && error;
  const editsInTheWay = error instanceof ApiError && error.field === "with_edits";
  const partitioned = graph
    .beyond([report.node], "downstream")
    .map((id) => graph.items.get(id))
    .findLast((item) => item?.partitioning);

  const running = report.state === "running";
  const left = stops.some((stop) => isAcceptable(stop, report.options));
  const broken = stops.some((stop) => standingOf(stop) === "broken");
  const verb = report.can_undo || report.jobs.length ? "Continue" : "Accept all";
  const accept = (build: boolean) => () => controls.accept({ build });
  const Chevron = opened ? ChevronDown : ChevronUp;
  const hint = running ? "" : outlook(props);
  return (
    <>
      {opened && (
        <Stack gap={10} mb={4} className="options" component="section" aria-label="Options">
          <Checkbox
            size="xs"
            label="Rebuild the inputs of pivots, and refresh their values"
            description="Otherwise a pivot keeps its present columns."
            checked={report.options.rebuild_inputs}
            disabled={running}
            onChange={(event) => controls.setOptions({ rebuild_inputs: event.target.checked })}
          />
          <Checkbox
            size="xs"
            label="Run the recipes whose columns only a run tells"
            description="Python recipes, and pivots that recompute their values."
            checked={report.options.rebuild_runtime}
            disabled={running}
            onChange={(event) => controls.setOptions({ rebuild_runtime: event.target.checked })}
          />
          {partitioned && (
            <Input.Wrapper
              size="xs"
              labelElement="div"
              label="Partitions to build"
              description="Left empty, the latest of each dataset."
            >
              <Group mt={4}>
                <SpecField
                  item={partitioned}
                  label="Partitions to build"
                  spec={controls.spec}
                  shortcuts={{}}
                  error={specError ? specError.message : undefined}
                  onChange={controls.setSpec}
                />
              </Group>
            </Input.Wrapper>
          )}
        </Stack>
      )}
      <ErrorNotice error={(specError && opened) || editsInTheWay ? null : error} />
      {editsInTheWay && (
        <FormDialog
          title="Undo your edits too?"
          submit="Undo all"
          focusSubmit
          onSubmit={() => controls.undo({ with_edits: true })}
          onClose={controls.dismiss}
        >
          <Text className="message">{error.message}</Text>
          <Text size="sm" c="dimmed">
            Built data stays, and redo brings it all back step by step.
          </Text>
        </FormDialog>
      )}
      {running ? (
        <Button
          variant="default"
          leftSection={<Square size={13} />}
          disabled={busy}
          onClick={controls.stop}
        >
          Stop
        </Button>
      ) : (
        <Group gap={8} wrap="nowrap">
          {left || broken ? (
            <Button flex="auto" disabled={busy || !left} onClick={accept(false)}>
              {verb}
            </Button>
          ) : (
            <Button flex="auto" onClick={onDone}>
              Done
            </Button>
          )}
          {report.recipes.length > 0 && (left || !report.built) && (
            <Button
              flex="auto"
              variant="default"
              disabled={busy || broken}
              title={
                broken
                  ? "Nothing is built while a recipe is broken"
                  : "Builds all final items downstream"
              }
              onClick={accept(true)}
            >
              {left || broken ? `${verb} and build` : "Build downstream"}
            </Button>
          )}
        </Group>
      )}
      {hint && (
        <Text size="xs" c="dimmed" mt={-2}>
          {hint}
        </Text>
      )}
      <Group justify="space-between">
        <Anchor
          component="button"
          className="with-icon"
          size="sm"
          aria-expanded={opened}
          onClick={() => setOpened(!opened)}
        >
          Options <Chevron size={14} />
        </Anchor>
        {report.can_undo && (
          <Anchor
            component="button"
            className="with-icon"
            size="sm"
            disabled={busy}
            onClick={() => controls.undo({})}
          >
            <Undo2 size={14} /> Undo the propagation
          </Anchor>
        )}
      </Group>
    </>
  );
}
