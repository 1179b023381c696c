import { Button, CloseButton, Group, Loader, Pill, Text, TextInput } from "@mantine/core";
import { ListFilter, Search } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { count, formatNumber } from "../shell/format";
import { without } from "../shell/lists";
import { describe, filledIn, filterText } from "./filters";
import type { Explored, Found } from "./useExplored";
import { useSetParams, useTypedParam } from "./useUrl";

interface Props {
  explored: Explored;
  found: Found;
  editing: boolean;
  onEdit: (editing: boolean) => void;
  children: ReactNode;
}

export function FilterBar({ explored, found, editing, onEdit, children }: Props) {
  const setParams = useSetParams();
  const [search, setSearch] = useTypedParam("search");
  const { match, conditions } = filledIn(explored.filter);
  return (
    <Group className="filter-bar" gap={8} wrap="nowrap">
      <TextInput
        aria-label="Search all columns"
        placeholder="Search all columns"
        size="xs"
        w={220}
        flex="none"
        leftSection={<Search size={14} />}
        rightSection={
          search && (
            <CloseButton size="sm" aria-label="Clear search" onClick={() => setSearch("")} />
          )
        }
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <Button
        variant={editing ? "light" : "default"}
        size="xs"
        flex="none"
        leftSection={<ListFilter size={14} />}
        aria-expanded={editing}
        onClick={() => onEdit(!editing)}
      >
        Filter
      </Button>
      <Group gap={4} flex={1} miw={0} role="group" aria-label="Filters">
        {conditions.map((each, index) => (
          <Fragment key={index}>
            {index > 0 && match === "any" && (
              <Text size="xs" c="dimmed">
                or
              </Text>
            )}
            <Pill
              maw={280}
              title={describe(each)}
              withRemoveButton
              removeButtonProps={{
                "aria-label": `Remove ${describe(each)}`,
                "aria-hidden": false,
                tabIndex: 0,
              }}
              onRemove={() =>
                setParams({ filter: filterText({ match, conditions: without(conditions, index) }) })
              }
            >
              {describe(each)}
            </Pill>
          </Fragment>
        ))}
      </Group>
      <Text size="sm" fw={500} flex="none" component="div" aria-live="polite">
        {explored.behind ? (
          <Loader size="xs" display="block" aria-label="Filtering" />
        ) : (
          explored.filtered &&
          !found.problem &&
          `${formatNumber(found.matching)} of ${count(found.total, "row")}`
        )}
      </Text>
      {children}
    </Group>
  );
}
