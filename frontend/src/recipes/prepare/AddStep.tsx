import { Button, Menu, Text } from "@mantine/core";
import { Plus } from "lucide-react";
import { Fragment } from "react";
import { SearchMenu } from "../SearchMenu";
import { GROUPS, kindOf } from "./catalogue";
import type { StepType } from "./kind";

/** Lower is better, and -1 is no match. */
function rank(type: StepType, group: string, search: string): number {
  const { label, hint, also = "" } = kindOf({ type });
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const texts = [label, `${label} ${also}`, `${label} ${also} ${hint} ${group}`];
  if (label.toLowerCase().startsWith(words.join(" "))) return 0;
  const found = texts.findIndex((text) => words.every((word) => text.toLowerCase().includes(word)));
  return found < 0 ? found : found + 1;
}

function matching(search: string) {
  return Object.entries(GROUPS)
    .map(([group, kinds]) => ({
      group,
      found: (Object.keys(kinds) as StepType[])
        .map((type) => ({ type, rank: rank(type, group, search) }))
        .filter((each) => each.rank >= 0)
        .sort((a, b) => a.rank - b.rank),
    }))
    .filter(({ found }) => found.length)
    .sort((a, b) => (a.found[0]?.rank ?? 0) - (b.found[0]?.rank ?? 0));
}

export function AddStep({ onAdd }: { onAdd: (type: StepType) => void }) {
  function results(search: string) {
    const groups = matching(search);
    return (
      <div className="step-kinds">
        {groups.map(({ group, found }) => (
          <Fragment key={group}>
            <Menu.Label className="caption">{group}</Menu.Label>
            {found.map(({ type }) => (
              <Menu.Item key={type} py={4} onClick={() => onAdd(type)}>
                <Text size="sm" fw={500}>
                  {kindOf({ type }).label}
                </Text>
                <Text size="xs" c="dimmed">
                  {kindOf({ type }).hint}
                </Text>
              </Menu.Item>
            ))}
          </Fragment>
        ))}
        {groups.length === 0 && (
          <Text size="sm" c="dimmed" p="sm">
            No step matches. A formula can compute nearly anything.
          </Text>
        )}
      </div>
    );
  }
  return (
    <SearchMenu label="Search steps" results={results}>
      <Button variant="light" fullWidth leftSection={<Plus size={15} />}>
        Add step
      </Button>
    </SearchMenu>
  );
}
