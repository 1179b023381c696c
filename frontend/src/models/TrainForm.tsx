import { Checkbox, Input, SegmentedControl, Select, Stack, Text } from "@mantine/core";
import type { Column } from "../api/types";
import {
  ColumnSelect,
  type Editor,
  FieldRow,
  type FormProps,
  options,
  Section,
} from "../recipes/form";
import { GivenInput } from "../recipes/rowFields";
import { FeaturesField } from "./FeaturesField";
import { TestSetFields } from "./TestSetFields";
import { TrainPreview } from "./TrainPreview";
import { type TrainSettings, treatmentsFor, usualTask } from "./training";
import { ALGORITHMS, type Algorithm, METRICS, type Metric, TASKS, type Task } from "./words";
import "./models.css";

const MISSING: Record<TrainSettings["missing"], string> = {
  impute: "Fill them in",
  drop_rows: "Leave those rows out of training",
};

const TASK_HINTS: Record<Task, string> = {
  classification: "Each value of the target is a class, and the model picks one.",
  regression: "The target is a quantity, and the model estimates it.",
};

function TrainForm(props: FormProps<TrainSettings>) {
  const { settings, onChange, tables, errorAt } = props;
  const set = (fields: Partial<TrainSettings>) => onChange({ ...settings, ...fields });
  const columns = tables[0]?.columns ?? [];
  const named = (name: string) => columns.find((each) => each.name === name);
  const target = named(settings.target);
  const task = settings.task ?? (target && usualTask(target));
  const metrics = Object.entries(METRICS).filter(([, each]) => each.task === task);
  const metric = settings.metric ?? (metrics[0]?.[0] as Metric | undefined);

  function aim(column: Column | undefined) {
    if (!column || column === target) return;
    const fits = settings.metric && METRICS[settings.metric].task === usualTask(column);
    set({ target: column.name, task: null, metric: fits ? settings.metric : null });
  }

  return (
    <>
      <Section title="What to predict">
        <ColumnSelect
          aria-label="Target"
          placeholder="Choose the column to predict"
          flex="none"
          autoFocus={!settings.target && columns.length > 0}
          columns={columns.filter((each) => treatmentsFor(each).length)}
          value={settings.target}
          error={settings.target && errorAt("target")}
          onChange={(name) => aim(named(name))}
        />
        {target && task && (
          <>
            <SegmentedControl
              aria-label="Task"
              data={options(TASKS).map((each) => ({
                ...each,
                disabled: each.value === "regression" && usualTask(target) !== "regression",
              }))}
              value={task}
              onChange={(next) =>
                set({ task: next === usualTask(target) ? null : (next as Task), metric: null })
              }
            />
            <Text size="xs" c="dimmed">
              {TASK_HINTS[task]}
            </Text>
            {errorAt("task") && <Input.Error>{errorAt("task")}</Input.Error>}
          </>
        )}
      </Section>
      <Section title="Features to learn from">
        <FeaturesField {...props} />
        <Select
          label="Missing values"
          description="Scoring always fills them in."
          data={options(MISSING)}
          value={settings.missing}
          onChange={(missing) => set({ missing: missing as TrainSettings["missing"] })}
        />
        <FieldRow>
          <GivenInput
            label="Most categories"
            flex={1}
            value={settings.max_categories}
            error={errorAt("max_categories")}
            onChange={(max_categories) => set({ max_categories })}
          />
          <GivenInput
            label="Fewest rows in a category"
            flex={1}
            value={settings.min_category_rows}
            error={errorAt("min_category_rows")}
            onChange={(min_category_rows) => set({ min_category_rows })}
          />
        </FieldRow>
        <Text size="xs" c="dimmed">
          A feature's rarer values count as one category.
        </Text>
      </Section>
      <Section title="Algorithms to compare">
        <Checkbox.Group
          aria-label="Algorithms"
          value={settings.algorithms}
          error={errorAt("algorithms")}
          onChange={(chosen) =>
            set({
              algorithms: (Object.keys(ALGORITHMS) as Algorithm[]).filter((each) =>
                chosen.includes(each),
              ),
            })
          }
        >
          <Stack gap={8} mb={4}>
            {Object.entries(ALGORITHMS).map(([value, { label, hint }]) => (
              <Checkbox key={value} {...{ value, label }} description={hint} />
            ))}
          </Stack>
        </Checkbox.Group>
        <Select
          label="Keep the one with the best"
          placeholder="Choose the target first"
          description={metric && METRICS[metric].meaning}
          inputWrapperOrder={["label", "input", "description", "error"]}
          disabled={!task}
          data={metrics.map(([value, { label }]) => ({ value, label }))}
          value={metric ?? null}
          error={errorAt("metric")}
          onChange={(next) => set({ metric: next as Metric })}
        />
      </Section>
      <TestSetFields {...props} />
    </>
  );
}

export const trainEditor: Editor<TrainSettings> = {
  Form: TrainForm,
  Preview: TrainPreview,
  initial: () => ({
    target: "",
    task: null,
    features: { only: null, without: [] },
    treatments: [],
    missing: "impute",
    max_categories: 50,
    min_category_rows: 2,
    algorithms: ["linear", "gradient_boosting"],
    metric: null,
    test_ratio: "20%",
    test_partitions: "",
    seed: 1,
    sample: null,
    test_sample: null,
    max_rows: 200_000,
    refit: false,
  }),
  withInputs: (settings, [learnt, tested]) =>
    tested || !learnt?.partitioned ? { ...settings, test_partitions: "" } : settings,
};
