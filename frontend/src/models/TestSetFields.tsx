import { Checkbox, Radio, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { useGraph } from "../flow/queries";
import { SpecField } from "../partitions/SpecField";
import { type ErrorAt, FieldRow, type FormProps, Section } from "../recipes/form";
import { GivenInput, SeedInput } from "../recipes/rowFields";
import { SampleFields } from "../recipes/SampleFields";
import type { TrainSettings } from "./training";

/** Which rows a model learns from, and which it is measured on. */
export function TestSetFields(props: FormProps<TrainSettings>) {
  const { settings, onChange, tables, draft, errorAt } = props;
  const set = (fields: Partial<TrainSettings>) => onChange({ ...settings, ...fields });
  const input = useGraph().items.get(draft.inputs[0]?.item ?? "");
  const [learnt, tested] = tables;
  // The field stays while its spec is blank.
  const [choosing, setChoosing] = useState(false);
  const offersPartitions = !tested && (!!input?.partitioning || !!settings.test_partitions);
  const byPartitions = offersPartitions && (choosing || !!settings.test_partitions);
  const isSplit = !tested && !byPartitions;
  const below =
    (parent: string): ErrorAt =>
    (field) =>
      errorAt(`${parent}.${field}`);
  return (
    <>
      <Section title="Test set">
        <Text size="xs" c="dimmed">
          The model is measured on rows that it has not learnt from
          {tested ? `: those of ${tested.name}.` : "."}
        </Text>
        {offersPartitions && (
          <Radio.Group
            aria-label="Test on"
            value={byPartitions ? "partitions" : "split"}
            onChange={(way) => {
              setChoosing(way === "partitions");
              set({ test_partitions: "", test_sample: null });
            }}
          >
            <Stack gap={8}>
              <Radio value="split" label="A random share of the rows" />
              <Radio value="partitions" label="Chosen partitions, among those that it reads" />
            </Stack>
          </Radio.Group>
        )}
        {byPartitions && input && (
          <SpecField
            item={input}
            label="Partitions to test on"
            spec={settings.test_partitions}
            error={errorAt("test_partitions")}
            shortcuts={{}}
            onlyExisting
            onChange={(test_partitions) => set({ test_partitions })}
          />
        )}
        <FieldRow>
          {isSplit && (
            <GivenInput
              label="Share to hold out"
              placeholder="20%"
              flex={1}
              value={settings.test_ratio}
              error={errorAt("test_ratio")}
              onChange={(test_ratio) => set({ test_ratio })}
            />
          )}
          <SeedInput
            description={undefined}
            flex={1}
            value={settings.seed}
            error={errorAt("seed")}
            onChange={(seed) => set({ seed })}
          />
        </FieldRow>
        <Checkbox
          label="Once it is measured, learn from the test set too"
          checked={settings.refit}
          onChange={(event) => set({ refit: event.target.checked })}
        />
      </Section>
      <Section title={isSplit ? "Sample, before the split" : "Sample of the training set"}>
        <SampleFields
          sample={settings.sample}
          columns={learnt?.columns ?? []}
          errorAt={below("sample")}
          onChange={(sample) => set({ sample })}
        />
        <GivenInput
          label="Most rows"
          description="A set that is still larger is sampled at random."
          value={settings.max_rows}
          error={errorAt("max_rows")}
          onChange={(max_rows) => set({ max_rows })}
        />
      </Section>
      {!isSplit && (
        <Section title="Sample of the test set">
          <SampleFields
            sample={settings.test_sample}
            columns={(tested ?? learnt)?.columns ?? []}
            errorAt={below("test_sample")}
            onChange={(test_sample) => set({ test_sample })}
          />
        </Section>
      )}
    </>
  );
}
