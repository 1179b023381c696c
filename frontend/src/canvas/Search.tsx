import { CloseButton, Combobox, Text, TextInput, useCombobox } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Search as SearchIcon } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { labelOf } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { findNodes } from "../flow/search";
import { formatNumber } from "../shell/format";
import { goTo } from "./store";
import { setView, useView } from "./view";

const LISTED = 50;

/** The canvas highlights what it finds for as long as the text stands. */
export function Search() {
  const graph = useGraph();
  const search = useView(graph.key, "search");
  const matches = useMemo(() => findNodes(graph, search), [graph, search]);
  const store = useCombobox();
  const input = useRef<HTMLInputElement>(null);
  const { selectFirstOption } = store;
  const open = store.dropdownOpened && search.trim() !== "";
  useEffect(() => {
    if (search && open) selectFirstOption();
  }, [search, open, selectFirstOption]);
  useHotkeys([["mod+F", () => input.current?.select()]]);
  const type = (text: string) => setView(graph.key, { search: text, highlighted: null });
  return (
    <Combobox
      store={store}
      width={320}
      position="bottom-end"
      shadow="lg"
      onOptionSubmit={(id) => {
        store.closeDropdown();
        input.current?.blur();
        goTo([id]);
      }}
    >
      <Combobox.Target>
        <TextInput
          ref={input}
          className="search"
          aria-label="Find by name or column"
          placeholder="Find by name or column"
          leftSection={<SearchIcon size={15} />}
          rightSection={
            search && (
              <CloseButton size="sm" aria-label="Clear the search" onClick={() => type("")} />
            )
          }
          value={search}
          onChange={(event) => {
            type(event.target.value);
            store.openDropdown();
          }}
          onFocus={() => store.openDropdown()}
          onBlur={() => store.closeDropdown()}
          onKeyDown={(event) => event.key === "Escape" && !open && type("")}
        />
      </Combobox.Target>
      <Combobox.Dropdown hidden={!open}>
        <Combobox.Options mah={300} aria-label="Found" style={{ overflow: "auto" }}>
          {matches.slice(0, LISTED).map(({ node, note }) => (
            <Combobox.Option key={node.id} value={node.id} className="choice">
              <Text inherit truncate>
                {labelOf(node)}
              </Text>
              <Text size="xs" c="dimmed" truncate>
                {note}
              </Text>
            </Combobox.Option>
          ))}
          {!matches.length && <Combobox.Empty>No node or column has such a name</Combobox.Empty>}
          {matches.length > LISTED && (
            <Combobox.Empty>and {formatNumber(matches.length - LISTED)} more</Combobox.Empty>
          )}
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  );
}
