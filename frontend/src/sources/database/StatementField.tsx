import { Button, Group, Input } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { tooltips } from "@uiw/react-codemirror";
import { Play } from "lucide-react";
import { useMemo, useState } from "react";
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

// In the dialog, completions are cut off at the edges of the pane that scrolls.
const inPane = tooltips({
  tooltipSpace: ({ dom }) =>
    dom.closest(".import-settings")?.getBoundingClientRect() ??
    new DOMRect(0, 0, innerWidth, innerHeight),
});

/** It reports its text on Run and on leaving it, since a half-typed query can be a costly one. */
export default function StatementField({ value, tables, onChange, ...props }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const sql = useSqlLanguage(
    tables.map((name) => ({ name, columns: [] })),
    [],
    [],
  );
  const language = useMemo(() => [sql, inPane], [sql]);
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
