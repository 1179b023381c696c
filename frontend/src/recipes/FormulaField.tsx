import { Button, Group, Menu, Stack, Text } from "@mantine/core";
import type { EditorView } from "@uiw/react-codemirror";
import { FunctionSquare } from "lucide-react";
import { useRef } from "react";
import type { Column } from "../api/types";
import { CodeField } from "./CodeField";
import { SearchMenu } from "./SearchMenu";
import { matching, type SqlFunction, useFunctions } from "./sqlFunctions";
import { useSqlLanguage } from "./sqlLanguage";

const MOST_SHOWN = 60;

interface Props {
  label?: string;
  value: string;
  onChange: (formula: string) => void;
  columns: Column[];
  /** Whether it gives one value for a group of rows. */
  aggregates?: boolean;
  placeholder?: string;
  error?: string;
}

export function FormulaField({ label = "Formula", columns, aggregates, error, ...rest }: Props) {
  const functions = useFunctions().filter((each) => aggregates || !each.aggregate);
  const language = useSqlLanguage([], columns, functions);
  const view = useRef<EditorView>(null);
  function insert({ name, parameters }: SqlFunction) {
    const editor = view.current;
    if (!editor) return;
    const { from, to } = editor.state.selection.main;
    const call = `${name}(${editor.state.sliceDoc(from, to)})`;
    editor.dispatch({
      changes: { from, to, insert: call },
      selection: { anchor: from + call.length - (parameters.length ? 1 : 0) },
    });
    editor.focus();
  }
  return (
    <Stack gap={4} flex={1} miw={0}>
      <CodeField
        {...{ label, language, ...rest }}
        bare
        onView={(editor) => (view.current = editor)}
        error={rest.value.trim() ? error : undefined}
        line={Number(/^Line (\d+)/.exec(error ?? "")?.[1] ?? 1)}
      />
      <Group justify="space-between" wrap="nowrap">
        <Text size="xs" c="dimmed">
          SQL, with text in 'quotes'. Tab completes.
        </Text>
        <FunctionList functions={functions} onPick={insert} />
      </Group>
    </Stack>
  );
}

function FunctionList(props: { functions: SqlFunction[]; onPick: (picked: SqlFunction) => void }) {
  function results(search: string) {
    const found = matching(props.functions, search);
    return (
      <div className="function-list">
        {found.slice(0, MOST_SHOWN).map((each) => (
          <Menu.Item key={each.name} onClick={() => props.onPick(each)}>
            <code>
              <b>{each.name}</b>({each.parameters.join(", ")})
            </code>
            <span className="muted">{each.description.replaceAll("`", "")}</span>
            {each.example && <code className="muted">{each.example}</code>}
          </Menu.Item>
        ))}
        <Text size="xs" c="dimmed" p="sm">
          {found.length > MOST_SHOWN && `Search to find ${found.length - MOST_SHOWN} more.`}
          {found.length === 0 && "No function matches."}
        </Text>
      </div>
    );
  }
  return (
    <SearchMenu label="Search functions" results={results}>
      <Button
        variant="subtle"
        size="compact-xs"
        flex="none"
        leftSection={<FunctionSquare size={14} />}
      >
        Functions
      </Button>
    </SearchMenu>
  );
}
