import { Group, Select, TextInput } from "@mantine/core";
import type { ComponentType } from "react";
import { messageAt, type PartProps } from "../faults";
import { SecondsField, WholeField } from "../fields";
import type { Step, StepOf } from "../types";
import { BuildForm } from "./BuildForm";
import { CheckDataForm, CheckFlowForm, PropagateForm, RunScenarioForm } from "./forms";
import { VariablesForm } from "./VariablesForm";

const FORMS: { [T in Step["type"]]: ComponentType<PartProps<StepOf<T>>> } = {
  build: BuildForm,
  check_flow: CheckFlowForm,
  propagate: PropagateForm,
  check_data: CheckDataForm,
  set_variables: VariablesForm,
  run_scenario: RunScenarioForm,
};

const WHEN = [
  { value: "success", label: "If no step has failed" },
  { value: "failure", label: "If a step has failed" },
  { value: "always", label: "Always" },
];

export function StepForm(props: PartProps<Step>) {
  const { value: step, set, faults } = props;
  const Form = FORMS[step.type] as ComponentType<PartProps<Step>>;
  return (
    <>
      <div className="step-form">
        <Form {...props} />
      </div>
      <div className="step-form">
        <Group gap={8} wrap="nowrap" align="start">
          <Select
            label="Run this step"
            w={184}
            flex="none"
            data={WHEN}
            value={step.when}
            onChange={(when) => set({ when: when as Step["when"] })}
          />
          <WholeField
            label="Retries"
            max={100}
            value={step.retries}
            error={messageAt(faults, "retries")}
            onChange={(retries) => set({ retries })}
          />
          {step.retries > 0 && (
            <SecondsField
              label="Pause"
              value={step.retry_seconds}
              error={messageAt(faults, "retry_seconds")}
              onChange={(retry_seconds) => set({ retry_seconds })}
            />
          )}
          <TextInput
            label="Title"
            placeholder="Optional"
            flex={1}
            value={step.title}
            error={messageAt(faults, "title")}
            onChange={(event) => set({ title: event.target.value })}
          />
        </Group>
      </div>
    </>
  );
}
