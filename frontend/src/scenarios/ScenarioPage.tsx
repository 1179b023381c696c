import { Button, Stack, Text, Textarea } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { useRef, useState } from "react";
import { useNavigate, useParams } from "react-router";
import { Editable, ForEditors } from "../access/readOnly";
import { DraftNotice } from "../flow/DraftNotice";
import { useGraph } from "../flow/queries";
import { useLastChange } from "../history/queries";
import { useMaker } from "../history/useMaker";
import { Section } from "../recipes/form";
import { ErrorNotice, Notice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { below } from "./faults";
import { NoSuchScenario, RunButton, ScenarioBar } from "./parts";
import { useStart } from "./queries";
import { ReporterList } from "./ReporterList";
import { StepList } from "./steps/StepList";
import { TriggerList } from "./triggers/TriggerList";
import type { Draft, Scenario } from "./types";
import { useScenarioEditing } from "./useScenarioEditing";

export function ScenarioPage() {
  const id = useParams().id as string;
  const stored = useGraph().scenarios.get(id);
  const [seen, setSeen] = useState(stored);
  if (stored && stored !== seen) setSeen(stored);
  return seen?.id === id ? <Editor key={id} scenario={seen} /> : <NoSuchScenario />;
}

function Editor({ scenario }: { scenario: Scenario }) {
  const { key, editable, revision } = useGraph();
  const navigate = useNavigate();
  const { draft, set, dirty, deleted, faults, error, busy, ...editing } =
    useScenarioEditing(scenario);
  const deleter = useMaker(
    useLastChange([scenario.id], deleted ? editing.standing.since : revision),
  );
  const page = useRef<HTMLDivElement>(null);
  const { start, starting } = useStart(scenario.id, (run) =>
    navigate(paths.run(key, scenario.id, run.id)),
  );

  async function save() {
    const saved = await editing.save();
    // Once the faults have been drawn.
    const showFault = () =>
      page.current?.querySelector(".step[data-level=error]")?.scrollIntoView({ block: "nearest" });
    if (!saved) setTimeout(showFault, 20);
    return saved;
  }
  useHotkeys([["mod+S", () => busy || !editable || save()]], []);

  if (deleted && !dirty) return <NoSuchScenario />;
  const listOf = <K extends Exclude<keyof Draft, "description">>(field: K) => ({
    list: draft[field],
    onChange: (list: Draft[K]) => set({ [field]: list }),
    faults: below(faults, field),
  });
  return (
    <>
      <UnsavedGuard dirty={dirty} />
      <ScenarioBar scenario={scenario} unsaved={dirty}>
        <RunButton
          hasSteps={draft.steps.length > 0}
          loading={starting}
          onClick={async () => !busy && (await save()) && start()}
        >
          {dirty ? "Save and run" : "Run"}
        </RunButton>
      </ScenarioBar>
      <Stack className="notices" gap="xs">
        {deleted && (
          <Notice tone="warning" title={`${deleter} deleted this scenario`}>
            What you entered is still here. Saving brings the scenario back.
          </Notice>
        )}
        <DraftNotice standing={editing.standing} onDiscard={editing.discard} onSave={save} />
        <ErrorNotice error={error} />
      </Stack>
      <Editable>
        <div ref={page} className="scenario-editor">
          <Section title="Steps">
            <StepList {...listOf("steps")} />
          </Section>
          <Stack gap="lg">
            <Section title="Triggers">
              <TriggerList scenario={scenario} {...listOf("triggers")} />
            </Section>
            <Section title="Reporters">
              <ReporterList {...listOf("reporters")} />
            </Section>
            <Section title="Description">
              <Textarea
                aria-label="Description"
                placeholder="What it is for"
                autosize
                minRows={2}
                value={draft.description}
                onChange={(event) => set({ description: event.target.value })}
              />
            </Section>
          </Stack>
        </div>
      </Editable>
      <ForEditors>
        <div className="scenario-foot">
          <Text size="sm" c={faults.length ? "var(--bad)" : "dimmed"} mr="auto" role="status">
            {faults.length
              ? "Not saved. Correct what is marked."
              : dirty
                ? "Unsaved changes"
                : "Saved"}
          </Text>
          {dirty && (
            <Button variant="default" onClick={editing.discard}>
              Discard
            </Button>
          )}
          <Button disabled={!dirty} loading={busy} onClick={save}>
            Save
          </Button>
        </div>
      </ForEditors>
    </>
  );
}
