/** Making, renaming and deleting a scenario. */
import { Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import { EditDialog } from "../actions/EditDialog";
import { add } from "../actions/edits";
import { ApiError } from "../api/client";
import { type Edit, update, useSave } from "../flow/editing";
import { type Graph, newId } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { FormDialog } from "../shell/FormDialog";
import { paths } from "../shell/paths";
import { SAVED } from "../shell/UnsavedGuard";
import { ScenariosLosing } from "./mentions";
import { releasing } from "./references";
import type { Scenario, Step } from "./types";
import { stepInWords } from "./words";

const freeName = (graph: Graph, wanted: string) =>
  graph.freeName(
    wanted,
    graph.snapshot.scenarios.map((each) => each.name),
  );

interface NameProps {
  title: string;
  submit: string;
  initial: string;
  description: string;
  edit: (name: string) => Edit;
  onSaved?: () => void;
  onClose: () => void;
}

function NameDialog({ initial, description, edit, onSaved, ...props }: NameProps) {
  const [typed, setTyped] = useState(initial);
  const { save, error, busy, reset } = useSave();
  const ofName = error instanceof ApiError && /(^|\.)name$/.test(error.field ?? "");
  async function onSubmit() {
    if (!(await save(edit(typed.trim())))) return;
    props.onClose();
    onSaved?.();
  }
  return (
    <FormDialog
      {...props}
      {...{ onSubmit, busy }}
      disabled={!typed.trim()}
      error={ofName ? null : error}
    >
      <TextInput
        label="Name"
        maxLength={100}
        data-autofocus
        value={typed}
        error={ofName && error.message.replace(/^.*?\bname: /, "")}
        onFocus={(event) => event.target.select()}
        onChange={(event) => {
          setTyped(event.target.value);
          reset();
        }}
      />
      <Text size="sm" c="dimmed" className="message">
        {description}
      </Text>
    </FormDialog>
  );
}

export interface NewScenario {
  name?: string;
  steps?: Step[];
  copyOf?: Scenario;
}

export function NewScenarioDialog(props: NewScenario & { onClose: () => void }) {
  const { name, steps, copyOf, onClose } = props;
  const graph = useGraph();
  const navigate = useNavigate();
  const [id] = useState(newId);
  const begun = steps?.map((step) => `${stepInWords(graph, step)}.`).join("\n");
  const start = copyOf ? { ...copyOf, active: false } : { steps };
  return (
    <NameDialog
      title={copyOf ? `Duplicate ${copyOf.name}` : "New scenario"}
      submit={copyOf ? "Duplicate" : "Create"}
      initial={freeName(graph, copyOf ? `${copyOf.name}_copy` : (name ?? "nightly"))}
      description={
        copyOf
          ? "The copy's triggers are off until you make it active."
          : (begun ?? "Next, you give it steps, and say when it runs.")
      }
      edit={(chosen) => ({
        summary: `Add the scenario ${chosen}`,
        operations: [add({ ...start, kind: "scenario", id, name: chosen })],
      })}
      onSaved={() => navigate(paths.scenario(graph.key, id))}
      onClose={onClose}
    />
  );
}

interface Props {
  scenario: Scenario;
  onClose: () => void;
}

export function RenameScenarioDialog({ scenario, onClose }: Props) {
  return (
    <NameDialog
      title={`Rename ${scenario.name}`}
      submit="Rename"
      initial={scenario.name}
      description="It keeps its runs. Scripts that start it by name need the new one."
      edit={(name) => ({
        summary: `Rename the scenario ${scenario.name} to ${name}`,
        operations: [update(scenario.id, { name })],
      })}
      onClose={onClose}
    />
  );
}

export function DeleteScenarioDialog({ scenario: { id, name }, onClose }: Props) {
  // What is changed is what was shown, even if the Flow changes while the dialog is open.
  const [graph] = useState(useGraph());
  const navigate = useNavigate();
  const gone = new Set([id]);
  return (
    <EditDialog
      title={`Delete ${name}?`}
      submit="Delete"
      danger
      focusSubmit
      size={500}
      edit={() => ({
        summary: `Delete the scenario ${name}`,
        operations: [{ op: "remove", id }, ...releasing(graph, gone)],
      })}
      onSaved={() => navigate(paths.scenarios(graph.key), { state: SAVED })}
      onClose={onClose}
    >
      <Text>It will not run again. What it built stays.</Text>
      <ScenariosLosing {...{ graph, gone }} />
      <Text size="sm" c="dimmed">
        Undo, in the Flow or in History, brings it back with its runs.
      </Text>
    </EditDialog>
  );
}
