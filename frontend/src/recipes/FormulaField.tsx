import { Button, Group, Popover, Stack, Text, TextInput, UnstyledButton } from "@mantine/core";
import type { EditorView } from "@uiw/react-codemirror";
import { FunctionSquare, Search } from "lucide-react";
import { useRef, useState } from "react";
import type { Column } from "../api/types";
import { CodeField } from "./CodeField";
import { type SqlFunction, useFunctions, useSqlLanguage } from "./sqlLanguage";

/** What analysts look for first. The rest follow by name. */
const COMMON = ["round", "abs", "upper", "lower", "trim", "length", "concat", "replace", "left"];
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
          SQL. Text goes in 'single quotes'. Tab completes.
        </Text>
        <FunctionList functions={functions} onPick={insert} />
      </Group>
    </Stack>
  );
}

function matching(functions: SqlFunction[], search: string): SqlFunction[] {
  const text = search.trim().toLowerCase();
  const rank = ({ name, aggregate, description }: SqlFunction) => {
    if (!text) return COMMON.includes(name) ? 1 : aggregate ? 0 : 2;
    if (name.includes(text)) return name === text ? 0 : name.startsWith(text) ? 1 : 2;
    return text.split(/\s+/).every((word) => description.toLowerCase().includes(word)) ? 3 : -1;
  };
  return functions.filter((each) => rank(each) >= 0).sort((a, b) => rank(a) - rank(b));
}

function FunctionList(props: { functions: SqlFunction[]; onPick: (picked: SqlFunction) => void }) {
  const [opened, setOpened] = useState(false);
  const [search, setSearch] = useState("");
  const found = opened ? matching(props.functions, search) : [];
  function pick(picked?: SqlFunction) {
    setOpened(false);
    if (picked) props.onPick(picked);
  }
  return (
    <Popover
      opened={opened}
      onChange={setOpened}
      position="right"
      width={400}
      shadow="lg"
      trapFocus
    >
      <Popover.Target>
        <Button
          variant="subtle"
          size="compact-xs"
          flex="none"
          leftSection={<FunctionSquare size={14} />}
          onClick={() => setOpened(!opened)}
        >
          Functions
        </Button>
      </Popover.Target>
      <Popover.Dropdown p={8}>
        <TextInput
          aria-label="Search functions"
          placeholder="Search by name, or by what it does"
          leftSection={<Search size={14} />}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            pick(found[0]);
          }}
        />
        <div className="functions">
          {found.slice(0, MOST_SHOWN).map((each) => (
            <UnstyledButton key={each.name} onClick={() => pick(each)}>
              <code>
                <b>{each.name}</b>({each.parameters.join(", ")})
              </code>
              <span className="muted">{each.description.replaceAll("`", "")}</span>
              {each.example && <code className="muted">{each.example}</code>}
            </UnstyledButton>
          ))}
          <Text size="xs" c="dimmed" p={8}>
            {found.length > MOST_SHOWN && `Search to find ${found.length - MOST_SHOWN} more.`}
            {found.length === 0 && "No function matches."}
          </Text>
        </div>
      </Popover.Dropdown>
    </Popover>
  );
}
