import { Box, Button, Group, Stack, Text } from "@mantine/core";
import { useHotkeys, useOs } from "@mantine/hooks";
import { FolderOpen, Play, Rows3, SquareTerminal } from "lucide-react";
import type { Schemas } from "../../api/types";
import { Grid } from "../../explore/Grid";
import { Listing } from "../../explore/tables";
import { useGraph } from "../../flow/queries";
import { count, fileSize } from "../../shell/format";
import { Notice } from "../../shell/Notice";
import { Placeholder, Waiting } from "../../shell/Placeholder";
import type { FormProps } from "../form";
import type { PaneProps } from "../PreviewPane";
import type { Settings } from "./code";
import "./python.css";
import { useTrial } from "./useTrial";

function Printed({ lines, fills }: { lines: Schemas["PrintedLine"][]; fills: boolean }) {
  return (
    <section className="printed" aria-label="Printed output" data-fills={fills}>
      <h2 className="caption">Printed output</h2>
      <div>
        {lines.map(({ level, text }, index) => (
          <pre key={index} data-level={level}>
            {text || " "}
          </pre>
        ))}
      </div>
    </section>
  );
}

export function PythonPreview({ pane, ...form }: FormProps<Settings> & { pane: PaneProps }) {
  const { trial, error, running, stale, run } = useTrial(form);
  const lacking = pane.lacking ?? (form.outputNames.includes("") && "Name every output.");
  const { editable } = useGraph();
  useHotkeys([["mod+Enter", () => editable && !lacking && run()]], [], true);
  const keys = useOs() === "macos" ? "⌘ Enter" : "Ctrl+Enter";
  const problem = error ?? trial?.problem;
  const output = problem ? undefined : trial?.outputs[form.draft.shown ?? 0];

  function content() {
    if (!editable) {
      const text =
        "A preview runs the code, so it is for editors. Explore an output to see what it gave.";
      return <Placeholder icon={SquareTerminal} title="No preview" text={text} />;
    }
    if (lacking || problem) {
      return (
        <Box p={18}>
          <Notice
            title={lacking ? "No preview" : "The preview failed"}
            tone={lacking ? "info" : "error"}
          >
            {lacking || problem?.message}
          </Notice>
        </Box>
      );
    }
    if (!output) {
      if (running) return <Waiting />;
      const text = `Code runs only when you ask. Run preview (${keys}) tries it on a sample, and stores nothing.`;
      return <Placeholder icon={SquareTerminal} title="Try your code" text={text} />;
    }
    if (output.files) {
      if (!output.total) return <Placeholder icon={FolderOpen} title="It wrote no files" />;
      const body = output.files.map(({ path, size }) => [path, fileSize(size)]);
      return (
        <Box p={18} style={{ overflow: "auto" }}>
          <Listing head={["File", "Size"]} body={body} />
        </Box>
      );
    }
    if (!output.total) {
      const names = output.columns.map((each) => each.name).join(", ");
      return <Placeholder icon={Rows3} title="No rows" text={`Its columns are ${names}.`} />;
    }
    const { columns, rows } = output;
    return (
      <Grid
        key={JSON.stringify(columns)}
        columns={columns}
        sample={rows}
        total={rows.length}
        rowData={rows}
      />
    );
  }

  function summary() {
    if (stale) return "Changed since this run";
    if (!output) return null;
    const { length } = output.files ?? output.rows;
    const first = length < output.total ? `The first ${length} of ` : "";
    if (output.files) return `${first}${count(output.total, "file")}`;
    return `${first}${count(output.total, "row")}, ${count(output.columns.length, "column")}`;
  }

  return (
    <section className="fill" aria-label="Preview" aria-busy={running}>
      <Group className="title-bar" gap="sm" h={42} py={0} wrap="nowrap">
        <h2 className="caption">Preview</h2>
        <Text size="sm" c="dimmed" truncate>
          {summary()}
        </Text>
        <Group gap="sm" ml="auto" wrap="nowrap" flex="none">
          {pane.picker}
          {editable && (
            <Button
              size="xs"
              variant="light"
              title={keys}
              leftSection={<Play size={13} />}
              loading={running}
              disabled={!!lacking}
              onClick={run}
            >
              Run preview
            </Button>
          )}
        </Group>
      </Group>
      <Stack gap={8} className="notices">
        {trial?.sampled && (
          <Notice tone="warning">A sample: the code read only the start of the first input.</Notice>
        )}
        {trial?.warnings.map((warning) => (
          <Notice key={warning} tone="warning">
            {warning}
          </Notice>
        ))}
      </Stack>
      <div className="fill" style={{ opacity: trial && (stale || running) ? 0.55 : 1 }}>
        <Box className="fill" flex={problem ? "none" : undefined}>
          {content()}
        </Box>
        {!!trial?.printed.length && <Printed lines={trial.printed} fills={!!problem} />}
      </div>
    </section>
  );
}
