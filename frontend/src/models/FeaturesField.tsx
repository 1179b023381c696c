import { Anchor, Checkbox, Group, Input, NativeSelect, Text, TextInput } from "@mantine/core";
import { Search } from "lucide-react";
import { useState } from "react";
import type { Column } from "../api/types";
import { folded } from "../flow/search";
import type { FormProps } from "../recipes/form";
import { count, formatNumber } from "../shell/format";
import { type TrainSettings, treatmentsFor } from "./training";
import { TREATMENTS, type Treatment } from "./words";

const SEARCH_FROM = 12;
const MOST_SHOWN = 200;

export function FeaturesField({ settings, onChange, tables, problem }: FormProps<TrainSettings>) {
  const [search, setSearch] = useState("");
  const { target, features, treatments } = settings;
  const { only, without } = features;
  const all = tables[0]?.columns ?? [];
  const columns = all.filter((each) => each.name !== target);
  const usable = columns.filter((each) => treatmentsFor(each).length).map((each) => each.name);
  // One that was chosen stays after its column has gone, so that it can be unticked.
  const gone = (only ?? []).filter((name) => !all.some((each) => each.name === name));
  const used = new Set((only ?? usable).filter((n) => n !== target && !without.includes(n)));
  const rows = [...gone.map((name) => ({ name, type: "" }) as Column), ...columns].filter((each) =>
    folded(each.name).includes(folded(search)),
  );

  function choose(next: Set<string>, exactly = only !== null) {
    const others = usable.filter((name) => !next.has(name));
    const features = exactly ? { only: [...next], without: [] } : { only: null, without: others };
    onChange({ ...settings, features });
  }

  function tick(ticked: Column[], on: boolean) {
    const next = new Set(used);
    for (const { name } of ticked) {
      if (!on) next.delete(name);
      else if (usable.includes(name)) next.add(name);
    }
    choose(next);
  }

  function treat(column: Column, treatment: Treatment) {
    const others = treatments.filter((each) => each.column !== column.name);
    const own = treatment === treatmentsFor(column)[0] ? [] : [{ column: column.name, treatment }];
    onChange({ ...settings, treatments: [...others, ...own] });
  }

  function treatmentField(column: Column) {
    const allowed = treatmentsFor(column);
    if (!column.type) return <span className="gone">Not in the input</span>;
    if (!allowed[0]) return <span className="muted">Cannot be used</span>;
    if (!used.has(column.name)) return <span className="muted">Left out</span>;
    const value = treatments.find((each) => each.column === column.name)?.treatment ?? allowed[0];
    return (
      <NativeSelect
        aria-label={`Treat ${column.name} as`}
        size="xs"
        error={!allowed.includes(value)}
        data={[...new Set([...allowed, value])].map((each) => ({
          value: each,
          label: TREATMENTS[each],
        }))}
        value={value}
        onChange={(event) => treat(column, event.target.value as Treatment)}
      />
    );
  }

  return (
    <>
      {columns.length > SEARCH_FROM && (
        <TextInput
          aria-label="Find a feature"
          placeholder="Find a column"
          size="xs"
          leftSection={<Search size={14} />}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      <Group gap="sm" fz="xs">
        <Text inherit c="dimmed" mr="auto">
          {formatNumber(used.size)} of {count(columns.length, "column")}
        </Text>
        <Anchor component="button" inherit onClick={() => tick(rows, true)}>
          {search ? "Use these" : "Use all"}
        </Anchor>
        <Anchor component="button" inherit onClick={() => tick(rows, false)}>
          {search ? "Leave these out" : "Use none"}
        </Anchor>
      </Group>
      <ul className="features" aria-label="Features">
        {rows.slice(0, MOST_SHOWN).map((column) => (
          <li key={column.name}>
            <Checkbox
              label={column.name}
              title={`${column.name} ${column.type}`}
              classNames={{ label: "ellipsis", labelWrapper: "ellipsis" }}
              disabled={!used.has(column.name) && !usable.includes(column.name)}
              checked={used.has(column.name)}
              onChange={(event) => tick([column], event.target.checked)}
            />
            {treatmentField(column)}
          </li>
        ))}
        {rows.length > MOST_SHOWN && (
          <li className="muted">And {formatNumber(rows.length - MOST_SHOWN)} more: search.</li>
        )}
        {!rows.length && <li className="muted">{search ? "No such column" : "No columns"}</li>}
      </ul>
      {/^settings\.(features|treatments)/.test(problem?.field ?? "") && (
        <Input.Error>{problem?.message}</Input.Error>
      )}
      <Checkbox
        label="Also use columns that are added later"
        checked={only === null}
        onChange={(event) => choose(used, !event.target.checked)}
      />
    </>
  );
}
