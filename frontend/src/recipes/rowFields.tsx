/** Fields that the recipes which choose rows share. */
import { ActionIcon, Checkbox, TextInput, type TextInputProps, Tooltip } from "@mantine/core";
import { Dices } from "lucide-react";
import { useState } from "react";
import { scalarText } from "../api/exact";
import type { Column, Scalar } from "../api/types";

interface GivenProps extends Omit<TextInputProps, "value" | "onChange"> {
  value: Scalar;
  onChange: (value: Scalar) => void;
}

/** A number, or text that may name a variable. Being blank is no mistake yet. */
export function GivenInput({ value, onChange, error, ...props }: GivenProps) {
  const text = scalarText(value);
  return (
    <TextInput
      value={text}
      error={text && error}
      onChange={({ target }) =>
        onChange(/^(0|[1-9]\d{0,14})$/.test(target.value) ? Number(target.value) : target.value)
      }
      {...props}
    />
  );
}

export function SeedInput(props: GivenProps) {
  return (
    <GivenInput
      label="Seed"
      description="The same seed and input always give the same rows."
      rightSection={
        <Tooltip label="Draw other rows">
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label="Draw other rows"
            onClick={() => props.onChange(Math.floor(Math.random() * 1_000_000))}
          >
            <Dices size={16} />
          </ActionIcon>
        </Tooltip>
      }
      {...props}
    />
  );
}

interface AddedColumnProps {
  label: string;
  /** Its usual name. */
  usual: string;
  columns: Column[];
  /** Empty for none. */
  value: string;
  onChange: (name: string) => void;
  error?: string;
}

export function AddedColumn({ label, usual, columns, value, onChange, error }: AddedColumnProps) {
  // The field stays while its name is being retyped.
  const [typing, setTyping] = useState(false);
  const taken = columns.map((each) => each.name.toLowerCase());
  let free = usual;
  for (let n = 2; taken.includes(free); n++) free = `${usual}_${n}`;
  return (
    <>
      <Checkbox
        label={label}
        checked={!!value}
        onChange={(event) => onChange(event.target.checked ? free : "")}
      />
      {(value || typing) && (
        <TextInput
          aria-label="Output column"
          ml={32}
          leftSection="as"
          leftSectionProps={{ style: { fontSize: 13 } }}
          value={value}
          error={error}
          onFocus={() => setTyping(true)}
          onBlur={() => setTyping(false)}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </>
  );
}
