import { Anchor, Breadcrumbs, CloseButton, Group, Select, Text, TextInput } from "@mantine/core";
import { ChevronRight, Search } from "lucide-react";
import type { Item } from "../api/types";
import { useSetParams, useTypedParam } from "../explore/useUrl";
import { idLabel } from "../partitions/ids";
import type { Browsed } from "./useBrowsed";

/** Of the URL's parameters, those that hold only in one place. */
export const ELSEWHERE = { search: null, file: null, page: null };

/** The partition, the way to the subfolder, and the search. */
export function PlaceBar({ item, browsed }: { item: Item; browsed: Browsed }) {
  const { chosen, existing, under } = browsed;
  const setParams = useSetParams();
  const [search, setSearch] = useTypedParam("search");
  const names = under ? under.split("/") : [];
  return (
    <Group className="title-bar" gap="md" wrap="nowrap">
      {chosen.partitions && (
        <Select
          aria-label="Partition"
          w={220}
          flex="none"
          searchable
          limit={200}
          allowDeselect={false}
          nothingFoundMessage="No partition has this text"
          data={existing.toReversed().map((id) => ({ value: id, label: idLabel(id) }))}
          value={chosen.partitions}
          onFocus={(event) => event.target.select()}
          onChange={(partitions) => setParams({ ...ELSEWHERE, partitions, under: null })}
        />
      )}
      <Breadcrumbs separator={<ChevronRight size={14} />} separatorMargin={4} miw={0}>
        {[item.name, ...names].map((name, depth) =>
          depth === names.length ? (
            <Text key={depth} size="sm" fw={600} lh={1.6} maw={260} truncate>
              {name}
            </Text>
          ) : (
            <Anchor
              key={depth}
              component="button"
              size="sm"
              lh={1.6}
              maw={200}
              truncate
              onClick={() => setParams({ ...ELSEWHERE, under: names.slice(0, depth).join("/") })}
            >
              {name}
            </Anchor>
          ),
        )}
      </Breadcrumbs>
      <TextInput
        aria-label="Search by name"
        placeholder="Search by name"
        w={240}
        ml="auto"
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
    </Group>
  );
}
