import { Select } from "@mantine/core";
import type { Column, Schemas } from "../api/types";
import { ColumnsSelect, type ErrorAt, FieldRow, options } from "./form";
import { GivenInput, SeedInput } from "./rowFields";

type Sample = Schemas["RowSample"];

const METHODS: Record<Sample["method"] | "none", string> = {
  none: "No sample: all rows",
  first: "The first rows",
  random: "Random rows",
  stratified: "Stratified: random rows from each group",
};
const UNITS = { count: "rows", ratio: "of the rows" };
const STRATIFIED_UNITS = {
  count: "rows in all, in proportion",
  each: "rows from each group",
  ratio: "of each group",
};
const USUAL: Sample = {
  method: "random",
  count: 1000,
  ratio: null,
  seed: 1,
  strata: [],
  per_stratum: false,
};

interface Props {
  sample: Sample | null;
  onChange: (sample: Sample | null) => void;
  columns: Column[];
  errorAt: ErrorAt;
}

export function SampleFields({ sample, onChange, columns, errorAt }: Props) {
  const set = (fields: Partial<Sample>) => onChange({ ...(sample ?? USUAL), ...fields });
  const stratified = sample?.method === "stratified";
  const size = sample?.ratio === null ? "count" : "ratio";
  return (
    <>
      <Select
        aria-label="Sampling method"
        data={options(METHODS)}
        value={sample?.method ?? "none"}
        onChange={(method) =>
          method === "none" ? onChange(null) : set({ method: method as Sample["method"] })
        }
      />
      {stratified && (
        <ColumnsSelect
          aria-label="Strata"
          placeholder="Choose the columns that make the groups"
          columns={columns}
          value={sample.strata}
          error={sample.strata.length > 0 && errorAt("strata")}
          onChange={(strata) => set({ strata })}
        />
      )}
      {sample && (
        <FieldRow>
          <GivenInput
            aria-label="Sample size"
            flex={1}
            placeholder={size === "count" ? "1000" : "10%"}
            value={sample[size]}
            error={errorAt(size)}
            onChange={(value) =>
              // A typed percent sign says what is meant.
              set(
                size === "ratio" || String(value).endsWith("%")
                  ? { count: null, ratio: value }
                  : { count: value },
              )
            }
          />
          <Select
            aria-label="Unit"
            w={220}
            data={options(stratified ? STRATIFIED_UNITS : UNITS)}
            value={stratified && size === "count" && sample.per_stratum ? "each" : size}
            onChange={(unit) =>
              set({
                count: unit === "ratio" ? null : (sample.count ?? USUAL.count),
                ratio: unit === "ratio" ? (sample.ratio ?? "10%") : null,
                per_stratum: unit === "each",
              })
            }
          />
        </FieldRow>
      )}
      {sample && sample.method !== "first" && (
        <SeedInput value={sample.seed} error={errorAt("seed")} onChange={(seed) => set({ seed })} />
      )}
    </>
  );
}
