import { ActionIcon, Button, Checkbox, TagsInput, TextInput, Tooltip } from "@mantine/core";
import { ArrowDown, ArrowUp, TriangleAlert, Undo2, X } from "lucide-react";
import { memo, useState } from "react";
import { patched, same, without } from "../../shell/lists";
import { aliasesOf, moved, type Row, renamed } from "./rows";
import { TypeField } from "./TypeField";
import type { RowFacts } from "./useSchemaEditing";

export interface RowActions {
  change: (edit: (rows: Row[]) => Row[]) => void;
  seek: (key: string) => void;
}

interface Props {
  row: Row;
  index: number;
  source: boolean;
  facts: RowFacts;
  /** Whether its name takes the focus. */
  focused: boolean;
  actions: RowActions;
}

/** Compared by value, so that typing draws only one row again. */
export const ColumnRow = memo(Fields, same);

function Fields({ row, index, source, facts, focused, actions }: Props) {
  const { was, faults, detected, total } = facts;
  const of = was?.name ?? `column ${index + 1}`;
  const fromPath = facts.filledByPath && "It is filled from each file's path";
  const needed =
    fromPath ||
    (facts.splitsRows && "The rows are partitioned by it") ||
    (total === 1 && "A schema needs a column");
  const set = (fields: Partial<Row>) => actions.change((rows) => patched(rows, index, fields));

  function move(to: number) {
    actions.change((rows) => moved(rows, index, to));
    actions.seek(row.key);
  }

  const arrow = (way: string, to: number, Icon: typeof ArrowUp) => (
    <ActionIcon
      variant="subtle"
      color="gray"
      size="sm"
      aria-label={`Move ${of} ${way}`}
      disabled={to < 0 || to >= total}
      onClick={() => move(to)}
    >
      <Icon size={14} />
    </ActionIcon>
  );
  const mark = source && row.keep_type && (
    <Tooltip
      label={`Set by hand. Click to use the detected type${detected ? `, ${detected}` : ""}`}
    >
      <Button
        variant="light"
        size="compact-xs"
        flex="none"
        aria-label={`By hand. Use the detected type of ${of}`}
        rightSection={<Undo2 size={12} />}
        onClick={() => set({ type: detected ?? row.type, keep_type: false })}
      >
        By hand
      </Button>
    </Tooltip>
  );
  return (
    <>
      <div className="schema-cell">
        <Position label={`Position of ${of}`} value={index + 1} onChange={(at) => move(at - 1)} />
        {arrow("up", index - 1, ArrowUp)}
        {arrow("down", index + 1, ArrowDown)}
      </div>
      <TextInput
        size="xs"
        aria-label={`Name of ${of}`}
        spellCheck={false}
        autoFocus={focused}
        disabled={!!fromPath}
        title={fromPath ? `${fromPath}, and named by the partitioning` : undefined}
        description={was && was.name !== row.name && !faults?.name && `Was ${was.name}`}
        inputWrapperOrder={["input", "description", "error"]}
        error={faults?.name}
        value={row.name}
        onChange={(event) => set(renamed(row, event.target.value, was, source))}
      />
      <TypeField
        {...{ of, mark }}
        value={row.type}
        error={faults?.type ?? ""}
        onChange={(type) => set({ type, keep_type: type === was?.type ? was.keep_type : source })}
      />
      <TextInput
        size="xs"
        aria-label={`Description of ${of}`}
        value={row.description}
        onChange={(event) => set({ description: event.target.value })}
      />
      {source && (
        <>
          <TagsInput
            size="xs"
            aria-label={`Aliases of ${of}`}
            splitChars={[]}
            limit={20}
            comboboxProps={{ keepMounted: false }}
            data={facts.unreadNames}
            value={aliasesOf(row)}
            onChange={(aliases) => set({ aliases })}
          />
          <div className="schema-cell">
            <Checkbox
              size="xs"
              mx="auto"
              aria-label={`Files may lack ${of}`}
              checked={row.optional}
              onChange={(event) => set({ optional: event.target.checked })}
            />
          </div>
        </>
      )}
      <div className="schema-cell" title={needed || undefined}>
        <ActionIcon
          variant="subtle"
          color="gray"
          aria-label={`Remove ${of}`}
          disabled={!!needed}
          onClick={() => actions.change((rows) => without(rows, index))}
        >
          <X size={15} />
        </ActionIcon>
      </div>
      {faults?.warning && (
        <div className="schema-warning" role="status">
          <TriangleAlert size={13} /> {faults.warning}
        </div>
      )}
    </>
  );
}

interface PositionProps {
  label: string;
  value: number;
  onChange: (position: number) => void;
}

/** Takes effect on Enter or on leaving it, so that the row stays put while a number is typed. */
function Position({ label, value, onChange }: PositionProps) {
  const [typed, setTyped] = useState<string | null>(null);
  function commit() {
    setTyped(null);
    if (typed && Number(typed) !== value) onChange(Number(typed));
  }
  return (
    <TextInput
      size="xs"
      w={54}
      inputMode="numeric"
      aria-label={label}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value.replace(/\D/g, ""))}
      onBlur={commit}
      onKeyDown={(event) => event.key === "Enter" && commit()}
    />
  );
}
