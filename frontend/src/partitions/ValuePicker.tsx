import { Button, Checkbox, Text, TextInput } from "@mantine/core";
import { useVirtualizer } from "@tanstack/react-virtual";
import { Plus, Search } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { count } from "../shell/format";
import { ANY, compareParts, escapeValue, unescapePart, valueLabel } from "./ids";
import { type State, StateMark, stateLabel } from "./states";

interface Props {
  name: string;
  /** Escaped values, or `*`. */
  chosen: Set<string>;
  /** By escaped value. */
  states: Map<string, State>;
  withNew: boolean;
  onPick: (part: string) => void;
}

export function ValuePicker({ name, chosen, states, withNew, onPick }: Props) {
  const [search, setSearch] = useState("");
  const list = useRef<HTMLDivElement>(null);
  const all = chosen.has(ANY);
  const known = useMemo(() => [...states.keys()].sort(compareParts), [states]);
  const labelOf = (part: string) => valueLabel(unescapePart(part));
  const picked = all ? [] : [...chosen];
  const values = [...picked.filter((part) => !states.has(part)), ...known];
  const shown = values.filter((part) => labelOf(part).toLowerCase().includes(search.toLowerCase()));
  const rows = useVirtualizer({
    count: shown.length,
    getScrollElement: () => list.current,
    estimateSize: () => 28,
    overscan: 8,
  });
  const fresh = withNew && search && !values.includes(escapeValue(search));

  function toggle(part: string) {
    const next = picked.includes(part) ? picked.filter((each) => each !== part) : [...picked, part];
    onPick(next.join("/") || ANY);
  }
  function take(part: string | undefined) {
    if (part && !picked.includes(part)) toggle(part);
    setSearch("");
  }
  return (
    <>
      <TextInput
        size="xs"
        aria-label={`Search ${name}`}
        placeholder={withNew ? "Search, or type a new value" : "Search"}
        leftSection={<Search size={14} />}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={({ key }) => {
          if (key !== "Enter" || !search) return;
          const typed = escapeValue(search);
          take(values.includes(typed) ? typed : (shown[0] ?? (fresh ? typed : undefined)));
        }}
      />
      {fresh ? (
        <Button
          size="compact-sm"
          h={28}
          variant="subtle"
          justify="start"
          leftSection={<Plus size={14} />}
          onClick={() => take(escapeValue(search))}
        >
          <span className="ellipsis">Add {valueLabel(search)}</span>
        </Button>
      ) : (
        <Checkbox
          size="xs"
          className="value"
          label={`All (${count(known.length, "value")})`}
          checked={all}
          onChange={() => onPick(all ? known.join("/") || ANY : ANY)}
        />
      )}
      <div ref={list} className="values">
        <div style={{ height: rows.getTotalSize(), paddingTop: rows.getVirtualItems()[0]?.start }}>
          {rows.getVirtualItems().map(({ index }) => {
            const part = shown[index] as string;
            const state = states.get(part);
            return (
              <div key={part} className="value">
                <Checkbox
                  size="xs"
                  label={<span title={labelOf(part)}>{labelOf(part)}</span>}
                  checked={chosen.has(part)}
                  onChange={() => toggle(part)}
                />
                {state && state !== "never_built" ? (
                  <span className="partition" data-state={state} title={stateLabel(state)}>
                    <StateMark state={state} />
                  </span>
                ) : (
                  <small className="muted">
                    {state ? "not built" : withNew ? "new" : "no data"}
                  </small>
                )}
              </div>
            );
          })}
        </div>
        {!shown.length && (
          <Text size="xs" c="dimmed" p={4}>
            {search ? "No value has this text." : "No values are known yet."}
          </Text>
        )}
      </div>
    </>
  );
}
