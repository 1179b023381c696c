import { Group, NumberInput, Select, Text, TextInput } from "@mantine/core";
import { type Dimension, PERIODS } from "../settings/dimensions";
import { type Dependency, offsetOf } from "./dependencies";

const UNITS = ["hour", "day", "week", "month", "year"];

interface Props {
  value: Dependency;
  onChange: (dependency: Dependency) => void;
  dimension: Dimension;
  /** The output's time dimension. */
  target: Dimension | undefined;
}

export function RangeFields({ value, onChange, dimension, target }: Props) {
  const parts = [new Date().getUTCFullYear(), "01", "01", "00"];
  const newYear = parts.slice(0, PERIODS.indexOf(dimension.period ?? "day") + 1).join("-");

  function end(field: "from" | "to", label: string) {
    const text = value[field] ?? "";
    const offset = offsetOf(text);
    const put = (next: string) => onChange({ ...value, [field]: next });
    const units = UNITS.map((unit) => ({
      value: unit,
      label: `${unit}${offset?.back === "1" ? "" : "s"} before`,
    }));
    return (
      <Group gap="xs" wrap="nowrap">
        <Text size="sm" c="dimmed" w={64} flex="none">
          {label}
        </Text>
        {offset ? (
          <NumberInput
            aria-label={label}
            flex={1}
            allowDecimal={false}
            maxLength={7}
            value={/\d/.test(offset.back) ? Number(offset.back) : offset.back}
            onChange={(back) => put(`${back} ${offset.unit}s`)}
          />
        ) : (
          <TextInput
            aria-label={label}
            flex={1}
            placeholder={newYear}
            value={text}
            onChange={(event) => put(event.target.value.trim())}
          />
        )}
        <Select
          aria-label={`${label}, unit`}
          flex={1}
          data={field === "from" ? [...units, { value: "fixed", label: "a fixed start" }] : units}
          value={offset?.unit ?? "fixed"}
          onChange={(unit) => put(unit === "fixed" ? newYear : `${offset?.back ?? 1} ${unit}s`)}
        />
      </Group>
    );
  }

  return (
    <>
      {end("from", "From")}
      {end("to", "To")}
      <Text size="xs" c="dimmed" pl={74}>
        Counted back from {target ? `the ${target.period} being built` : "now"}, which is 0. Both
        ends are read in full.
      </Text>
    </>
  );
}
