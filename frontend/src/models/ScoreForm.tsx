/** Score and evaluate: the recipes that apply a model to a dataset. */

import { Button, Text, TextInput } from "@mantine/core";
import { Brain, Play } from "lucide-react";
import { ForEditors } from "../access/readOnly";
import type { Item, Schemas } from "../api/types";
import { useGraph, useStatuses } from "../flow/queries";
import { useActiveJobs } from "../flow/useActiveJobs";
import { type Editor, type FormProps, Section } from "../recipes/form";
import { type PaneProps, PreviewPane } from "../recipes/PreviewPane";
import type { RecipeDraft } from "../recipes/preview";
import { AddedColumn } from "../recipes/rowFields";
import { Placeholder } from "../shell/Placeholder";
import { aimOf, training } from "./training";

type Settings = Schemas["ScoreSettings"];

function useModelOf({ inputs }: RecipeDraft): Item | undefined {
  const { items } = useGraph();
  return inputs.map((each) => items.get(each.item)).find((each) => each?.kind === "model");
}

function ScoreForm({ settings, onChange, tables, draft, errorAt }: FormProps<Settings>) {
  const set = (fields: Partial<Settings>) => onChange({ ...settings, ...fields });
  const aim = aimOf(useGraph(), useModelOf(draft)?.id ?? "");
  const columns = tables.flatMap((each) => each.columns);
  return (
    <Section title="Columns to add">
      <TextInput
        label={aim ? `The predicted ${aim.target}` : "The prediction"}
        classNames={{ label: "message" }}
        leftSection="as"
        leftSectionProps={{ style: { fontSize: 13 } }}
        mb={4}
        value={settings.prediction_column}
        error={errorAt("prediction_column")}
        onChange={(event) => set({ prediction_column: event.target.value })}
      />
      {aim?.task !== "regression" && (
        <>
          <AddedColumn
            label="How sure it is: the probability of the predicted class"
            usual="probability"
            columns={columns}
            value={settings.probability_column}
            error={errorAt("probability_column")}
            onChange={(probability_column) => set({ probability_column })}
          />
          <AddedColumn
            label="The probability of every class, in one column"
            usual="probabilities"
            columns={columns}
            value={settings.probabilities_column}
            error={errorAt("probabilities_column")}
            onChange={(probabilities_column) => set({ probabilities_column })}
          />
        </>
      )}
      <Text size="xs" c="dimmed">
        It uses the model's active version. Making another one active outdates the output.
      </Text>
    </Section>
  );
}

function EvaluateForm(props: FormProps<Settings>) {
  const aim = aimOf(useGraph(), useModelOf(props.draft)?.id ?? "");
  return (
    <>
      <Text size="sm" c="dimmed" className="message">
        It compares the active version's predictions with the dataset's own{" "}
        {aim?.target ?? "target"}, and gives a row for each metric, beside the baseline. Rows that
        the model has learnt from make it look better than it is.
      </Text>
      {props.outputNames.length > 1 && <ScoreForm {...props} />}
    </>
  );
}

function Untrained({ model }: { model: Item }) {
  const buildable = useGraph().parents.has(model.id);
  const status = useStatuses()?.[model.id];
  const underWay = useActiveJobs().some((job) =>
    job.activities.some((each) => !each.finished_at && each.output_ids.includes(model.id)),
  );
  const text = !buildable
    ? "Add a Train recipe to a dataset, and choose this model as its output."
    : status?.state === "failed"
      ? `Its last training failed. ${status.explanation}`
      : "Train it now to see a preview. Or save this recipe, and have its build train the model too.";
  return (
    <Placeholder icon={Brain} title={`${model.name} is not trained yet`} text={text}>
      {buildable && (
        <ForEditors>
          <Button leftSection={<Play size={15} />} loading={underWay} onClick={training(model).run}>
            Train it…
          </Button>
        </ForEditors>
      )}
    </Placeholder>
  );
}

function ScorePreview({ draft, tables, pane }: FormProps<Settings> & { pane: PaneProps }) {
  const model = useModelOf(draft);
  const status = useStatuses()?.[model?.id ?? ""];
  if (model && status && !status.version && !pane.preview?.problem) {
    return <PreviewPane {...pane} preview={undefined} instead={<Untrained model={model} />} />;
  }
  const given = new Set(tables.flatMap((table) => table.columns.map((each) => each.name)));
  // Only once there are rows: the grid scrolls to the marked columns, whose widths follow them.
  const scored = (draft.type === "score" || draft.shown === 1) && !!pane.preview?.rows.length;
  const added = pane.preview?.columns.map((each) => each.name).filter((name) => !given.has(name));
  return <PreviewPane {...pane} grid={{ marked: scored ? added : [] }} />;
}

export const scoreEditor: Editor<Settings> = {
  Form: ScoreForm,
  Preview: ScorePreview,
  initial: () => ({
    prediction_column: "prediction",
    probability_column: "probability",
    probabilities_column: "",
  }),
};

export const evaluateEditor: Editor<Settings> = {
  ...scoreEditor,
  Form: EvaluateForm,
  outputs: "free",
  roles: [
    { label: "Metrics", suffix: "metrics" },
    { label: "Scored rows", suffix: "scored" },
  ],
};
