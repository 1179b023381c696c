import { Anchor, Text } from "@mantine/core";
import { useEffect } from "react";
import { useReordering } from "../../shell/useReordering";
import { type Editor, type FormProps, Section, VariableHint } from "../form";
import { RedispatchField } from "../SyncForm";
import { AddStep } from "./AddStep";
import { kindOf, newStep } from "./catalogue";
import type { Settings, StepType } from "./kind";
import "./prepare.css";
import { StepCard } from "./StepCard";
import { StepsPreview } from "./StepsPreview";
import { resetSteps, stepEdits, useSteps } from "./store";

function PrepareForm(form: FormProps<Settings>) {
  const { steps } = form.settings;
  const edits = stepEdits(form);
  useEffect(() => resetSteps, []);

  function add(type: StepType) {
    const outputs = steps.flatMap((step) => ("output" in step ? step.output : []));
    const inputs = form.tables[0]?.columns.map((each) => each.name) ?? [];
    edits.insert(steps.length, newStep(type, [...inputs, ...outputs]), true);
  }

  return (
    <>
      <Section title="Steps">
        {steps.length === 0 && (
          <Text size="sm" c="dimmed">
            No steps yet. Click a column's header in the grid to clean that column, or choose from
            all steps here.
          </Text>
        )}
        <StepList {...form} />
        <div className="add-step">
          <AddStep onAdd={add} />
        </div>
        {steps.length > 0 && <VariableHint />}
      </Section>
      <RedispatchField {...form} />
    </>
  );
}

function StepList(form: FormProps<Settings>) {
  const { steps } = form.settings;
  const edits = stepEdits(form);
  const deleted = useSteps((state) => state.deleted);
  const dragging = useReordering(edits.move);

  const undo = deleted && (
    <li key="deleted" className="step-deleted">
      <span className="ellipsis">Deleted: {kindOf(deleted.step).summary(deleted.step)}</span>
      <Anchor
        component="button"
        inherit
        autoFocus
        onClick={() => edits.restore(deleted.index, deleted.step)}
      >
        Undo
      </Anchor>
    </li>
  );
  const cards = steps.map((step, index) => (
    <li key={index} {...dragging.item(index)}>
      <StepCard {...{ form, step, index }} drag={dragging.handle(index)} />
    </li>
  ));
  return (
    <ol className="steps" {...dragging.list}>
      {undo ? cards.toSpliced(deleted.index, 0, undo) : cards}
    </ol>
  );
}

export const prepareEditor: Editor<Settings> = {
  Form: PrepareForm,
  Preview: StepsPreview,
  initial: () => ({ steps: [], redispatch: false }),
};
