/** The fields that several of a scenario's forms share. */
import {
  Checkbox,
  type CheckboxProps,
  Group,
  MultiSelect,
  type MultiSelectProps,
  NumberInput,
  Select,
  type SelectProps,
} from "@mantine/core";
import { useState } from "react";
import type { FlowNode } from "../api/types";
import { type Graph, labelOf } from "../flow/graph";
import { useGraph } from "../flow/queries";

const GROUPS = {
  dataset: "Datasets",
  folder: "Folders",
  model: "Models",
  recipe: "Recipes",
  zone: "Zones",
};

/** What is chosen stays among them, even if it would no longer be offered. */
function optionsOf(graph: Graph, nodes: FlowNode[], chosen: string[]) {
  const groups = Object.entries(GROUPS).map(([kind, group]) => ({
    group,
    items: nodes
      .filter((node) => node.kind === kind)
      .map((node) => ({ value: node.id, label: labelOf(node) }))
      .sort((a, b) => a.label.localeCompare(b.label)),
  }));
  const others = chosen.filter((id) => !nodes.some((node) => node.id === id));
  return [
    ...groups.filter(({ items }) => items.length),
    ...others.map((id) => ({ value: id, label: graph.nameOf(id) })),
  ];
}

const SEARCHING = { searchable: true, limit: 200, nothingFoundMessage: "Nothing has such a name" };

export function NodesField(props: MultiSelectProps & { nodes: FlowNode[]; value: string[] }) {
  const { nodes, value, placeholder, ...rest } = props;
  const [opened, setOpened] = useState(false);
  return (
    <MultiSelect
      {...SEARCHING}
      {...rest}
      hidePickedOptions
      // Left open, the list would hide the fields that follow from the choice.
      dropdownOpened={opened}
      onDropdownOpen={() => setOpened(true)}
      onDropdownClose={() => setOpened(false)}
      onOptionSubmit={() => setOpened(false)}
      placeholder={value.length ? undefined : placeholder}
      data={optionsOf(useGraph(), nodes, value)}
      value={value}
    />
  );
}

export function NodeField(props: SelectProps & { nodes: FlowNode[]; value: string | null }) {
  const { nodes, value, ...rest } = props;
  const data = optionsOf(useGraph(), nodes, value ? [value] : []);
  return <Select {...SEARCHING} {...rest} data={data} value={value || null} />;
}

export function Flag({ set, ...props }: CheckboxProps & { set: (checked: boolean) => void }) {
  return (
    <Checkbox
      size="xs"
      className="flag"
      {...props}
      onChange={(event) => set(event.target.checked)}
    />
  );
}

interface WholeProps {
  label: string;
  value: number;
  onChange: (value: number) => void;
  min?: number;
  max: number;
  error?: string;
}

/** It may be empty while it is typed in, and counts as its least value meanwhile. */
export function WholeField({ value, onChange, min = 0, ...props }: WholeProps) {
  const [empty, setEmpty] = useState(false);
  return (
    <NumberInput
      {...props}
      w={104}
      flex="none"
      min={min}
      allowDecimal={false}
      allowNegative={false}
      value={empty ? "" : value}
      onBlur={() => setEmpty(false)}
      onChange={(typed) => {
        setEmpty(typed === "");
        onChange(typed === "" ? min : Number(typed));
      }}
    />
  );
}

const UNITS = { seconds: 1, minutes: 60, hours: 3600 };
type Unit = keyof typeof UNITS;

/** A time in seconds, of a day at most. */
export function SecondsField({ value, onChange, ...props }: Omit<WholeProps, "max">) {
  const units = Object.keys(UNITS) as Unit[];
  const fits = (unit: Unit) => value % UNITS[unit] === 0;
  const [wanted, setWanted] = useState((value && units.findLast(fits)) || "seconds");
  const unit = fits(wanted) ? wanted : "seconds";
  const amount = value / UNITS[unit];
  return (
    <Group gap={6} wrap="nowrap" align="start" flex="none">
      <WholeField
        {...props}
        max={86_400 / UNITS[unit]}
        value={amount}
        onChange={(next) => onChange(next * UNITS[unit])}
      />
      <Select
        aria-label={`${props.label}: unit`}
        className="beside-label"
        w={104}
        data={units}
        value={unit}
        onChange={(next) => {
          setWanted(next as Unit);
          onChange(Math.min(86_400, amount * UNITS[next as Unit]));
        }}
      />
    </Group>
  );
}
