import { TagsInput, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { keys } from "../api/queryClient";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { ANY, escapeValue, split, unescapePart, valueLabel } from "../partitions/ids";
import { type Dimension, PERIODS } from "../settings/dimensions";

interface Props {
  input: Item;
  dimension: Dimension;
  /** A spec for this one dimension. */
  value: string;
  onChange: (spec: string) => void;
}

const EXAMPLES = [
  ["2023", "2025"],
  ["2025-01", "2025-06"],
  ["2025-01-01", "2025-01-31"],
  ["2025-01-01-08", "2025-01-01-17"],
];

export function ValuesField(props: Props) {
  const { period } = props.dimension;
  if (!period) return <DiscreteValues {...props} />;
  const [first, last] = EXAMPLES[PERIODS.indexOf(period)] as string[];
  return (
    <TextInput
      aria-label="Values"
      pl={74}
      placeholder={first}
      description={`One ${period}, a range like ${first}/${last}, or PREVIOUS_${period.toUpperCase()}. Commas separate several`}
      inputWrapperOrder={["input", "description"]}
      value={props.value}
      onChange={(event) => props.onChange(event.target.value)}
    />
  );
}

const isVariable = (text: string) => /^\$\{\w+\}$/.test(text);

function labelOf(part: string): string {
  if (part === ANY) return "(all)";
  return isVariable(part) ? part : valueLabel(unescapePart(part));
}

function DiscreteValues({ input, dimension, value, onChange }: Props) {
  const { key } = useGraph();
  const { data } = useQuery({
    queryKey: keys.derived(key, "values", input.id),
    queryFn: () =>
      ok(
        api.GET("/api/v1/projects/{key}/items/{item}/partitions/", {
          params: { path: { key, item: input.id } },
        }),
      ),
  });
  const position = data?.dimensions.findIndex((each) => each.name === dimension.name) ?? 0;
  const known = new Set(data?.partitions.flatMap(({ id }) => (id && split(id)[position]) || []));
  const chosen = split(value, ",")
    .flatMap((each) => split(each, "/"))
    .filter(Boolean);
  const parts = new Map([...known, ...chosen].map((part) => [labelOf(part), part]));
  const partOf = (label: string) =>
    parts.get(label) ?? (isVariable(label) ? label : escapeValue(label));
  return (
    <TagsInput
      aria-label="Values"
      pl={74}
      placeholder={chosen.length ? undefined : "Choose or type values"}
      splitChars={[]}
      isDuplicate={(label, labels) => labels.includes(label)}
      limit={100}
      data={[...parts.keys()]}
      value={chosen.map(labelOf)}
      onChange={(labels) => onChange(labels.map(partOf).join(","))}
    />
  );
}
