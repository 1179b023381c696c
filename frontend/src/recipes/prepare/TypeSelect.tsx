import { NumberInput, Select, type SelectProps } from "@mantine/core";
import { options } from "../form";

const NUMBER_TYPES = {
  integer: "Integer",
  float: "Float",
  decimal: "Decimal (exact)",
};
export const TYPES: Record<string, string> = {
  string: "String (text)",
  ...NUMBER_TYPES,
  boolean: "Boolean",
  date: "Date",
  timestamp: "Timestamp",
  timestamptz: "Timestamp with zone",
  time: "Time",
};
export const spelled = (kind: string) => (kind === "decimal" ? "decimal(18,2)" : kind);

interface Props extends Omit<SelectProps, "value" | "onChange"> {
  value: string;
  onChange: (type: string) => void;
  /** What no type stands for, where that is allowed. */
  blank?: string;
  numbers?: boolean;
}

export function TypeSelect({ value, onChange, blank, numbers, ...props }: Props) {
  const [, digits, scale] = /^decimal\((\d+), ?(\d+)\)$/.exec(value) ?? [];
  const kind = digits ? "decimal" : value;
  const usual: Record<string, string> = numbers ? NUMBER_TYPES : TYPES;
  const labels = { ...(blank && { "": blank }), ...usual };
  const places = (label: string, shown: string, write: (next: number) => string) => (
    <NumberInput
      {...{ [props.label ? "label" : "aria-label"]: label }}
      className="narrow"
      min={0}
      max={38}
      allowDecimal={false}
      allowNegative={false}
      clampBehavior="strict"
      value={Number(shown)}
      onChange={(next) => next !== "" && onChange(write(Number(next)))}
    />
  );
  return (
    <div className="step-row">
      <Select
        placeholder="Type"
        maxDropdownHeight={340}
        comboboxProps={{ width: 220, position: "bottom-start" }}
        data={options(kind && !(kind in usual) ? { ...labels, [kind]: kind } : labels)}
        value={kind || (blank ? "" : null)}
        onChange={(next) => next !== kind && onChange(spelled(next ?? ""))}
        {...props}
      />
      {digits && places("Digits", digits, (next) => `decimal(${next},${scale})`)}
      {scale && places("Decimals", scale, (next) => `decimal(${digits},${next})`)}
    </div>
  );
}
