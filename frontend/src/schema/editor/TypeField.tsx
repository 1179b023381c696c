import { Input, NumberInput, Select, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { digitsOf, KINDS, kindOf, STARTS } from "./types";

const OPTIONS = Object.entries(KINDS).map(([value, label]) => ({ value, label }));

interface Props {
  /** Names the column in the labels of its controls. */
  of: string;
  value: string;
  error: string;
  onChange: (type: string) => void;
  /** Stands at the right. */
  mark?: ReactNode;
}

export function TypeField({ of, value, error, onChange, mark }: Props) {
  // A nested type that is being written may read as any other, and must keep its field.
  const [writing, setWriting] = useState("");
  const kind = writing || kindOf(value);
  const [digits, decimals] = (!writing && digitsOf(value)) || [];
  const number = (label: string, shown: string, write: (next: string) => string) => (
    <NumberInput
      size="xs"
      w={38}
      flex="none"
      aria-label={`${label} of ${of}`}
      title={label}
      hideControls
      allowDecimal={false}
      allowNegative={false}
      maxLength={2}
      error={!!error}
      value={shown}
      onChange={(next) => onChange(write(String(next)))}
    />
  );
  return (
    <div className="schema-type">
      <div>
        <Select
          size="xs"
          flex={1}
          aria-label={`Type of ${of}`}
          maxDropdownHeight={400}
          comboboxProps={{ width: 200, position: "bottom-start", keepMounted: false }}
          data={OPTIONS}
          value={kind in KINDS ? kind : null}
          onChange={(next) => next && next !== kind && onChange(STARTS[next] ?? next)}
        />
        {digits !== undefined && number("Digits", digits, (n) => `decimal(${n},${decimals})`)}
        {decimals !== undefined && number("Decimals", decimals, (n) => `decimal(${digits},${n})`)}
        {mark}
      </div>
      {digits === undefined && (kind in STARTS || error) && (
        <TextInput
          size="xs"
          aria-label={`Nested type of ${of}`}
          spellCheck={false}
          error={!!error}
          value={value}
          onFocus={() => setWriting(kind in STARTS ? kind : "list")}
          onBlur={() => setWriting("")}
          onChange={(event) => onChange(event.target.value.trimStart())}
        />
      )}
      {error && <Input.Error role="alert">{error}</Input.Error>}
    </div>
  );
}
