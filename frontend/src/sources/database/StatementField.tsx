import { Button, Group, Input } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { Play } from "lucide-react";
import { useState } from "react";
import { CodeField } from "../../recipes/CodeField";
import { useSqlLanguage } from "../../recipes/sqlLanguage";

interface Props {
  label: string;
  value: string;
  placeholder: string;
  height: string;
  /** To complete. */
  tables: string[];
  error?: string;
  onChange: (text: string) => void;
}

/** It reports its text on Run and on leaving it, since a half-typed query can be a costly one. */
export default function StatementField({ value, tables, onChange, ...props }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const language = useSqlLanguage(
    tables.map((name) => ({ name, columns: [] })),
    [],
    [],
  );
  function commit() {
    if (typed !== null && typed !== value) onChange(typed);
    setTyped(null);
  }
  const onKey = getHotkeyHandler([
    [
      "mod+Enter",
      (event) => {
        event.stopPropagation();
        commit();
      },
    ],
    ["mod+S", commit],
  ]);
  return (
    <Input.Wrapper onBlur={commit} onKeyDownCapture={onKey}>
      <Group justify="space-between" mb={4}>
        <Input.Label labelElement="div">{props.label}</Input.Label>
        <Button
          size="compact-xs"
          variant="light"
          leftSection={<Play size={11} />}
          aria-label={`Run the ${props.label.toLowerCase()}`}
          style={{ visibility: typed === null ? "hidden" : undefined }}
          onClick={commit}
        >
          Run
        </Button>
      </Group>
      <CodeField
        {...props}
        bare
        language={language}
        value={typed ?? value}
        error={typed === null ? props.error : undefined}
        onChange={(text) => setTyped(text === value ? null : text)}
      />
    </Input.Wrapper>
  );
}
