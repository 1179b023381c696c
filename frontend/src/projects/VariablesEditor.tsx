import { Group, Select, Stack, TextInput } from "@mantine/core";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { patched, without } from "../shell/lists";
import { isNumber, nameProblem, VARIABLE_TYPES, type VariableRow, valueProblem } from "./variables";

interface Props {
  rows: VariableRow[];
  onChange: (rows: VariableRow[]) => void;
  /** The names that are saved. A new variable's type follows what is typed as its value. */
  saved: string[];
}

export function VariablesEditor({ rows, onChange, saved }: Props) {
  return (
    <Stack gap="xs">
      {rows.map((row, index) => {
        const set = (fields: Partial<VariableRow>) => onChange(patched(rows, index, fields));
        const guess = (text: string) => (isNumber(text.replace(/\.$/, "")) ? "number" : "text");
        const guessing = !saved.includes(row.name) && row.type === guess(row.text);
        return (
          <Group key={index} gap="xs" align="start" wrap="nowrap">
            <TextInput
              aria-label="Variable name"
              placeholder="name"
              w={240}
              value={row.name}
              error={(row.name || row.text) && nameProblem(row, rows)}
              onChange={(event) => set({ name: event.target.value })}
            />
            {row.type === "boolean" ? (
              <Select
                aria-label="Variable value"
                flex={1}
                data={["true", "false"]}
                value={String(row.text === "true")}
                onChange={(text) => set({ text: text ?? "" })}
              />
            ) : (
              <TextInput
                aria-label="Variable value"
                placeholder="value"
                flex={1}
                disabled={row.type === "null"}
                value={row.text}
                error={valueProblem(row)}
                onChange={({ target: { value: text } }) =>
                  set({ text, type: guessing ? guess(text) : row.type })
                }
              />
            )}
            <Select
              aria-label="Variable type"
              w={150}
              data={VARIABLE_TYPES}
              value={row.type}
              onChange={(type) => set({ type: type as VariableRow["type"] })}
            />
            <RemoveButton label="Remove variable" onClick={() => onChange(without(rows, index))} />
          </Group>
        );
      })}
      <AddButton
        label="Add variable"
        onClick={() => onChange([...rows, { name: "", type: "text", text: "" }])}
      />
    </Stack>
  );
}
