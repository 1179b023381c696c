import { Button, Group, Stack, Text, TextInput, Title } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Plus, Search, Undo2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { Editable, ForEditors } from "../../access/readOnly";
import type { Item } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { SaveBar } from "../../settings/SaveBar";
import { count } from "../../shell/format";
import { Notice } from "../../shell/Notice";
import { notify } from "../../shell/notify";
import { paths } from "../../shell/paths";
import { UnsavedGuard } from "../../shell/UnsavedGuard";
import { DifferenceView } from "../DifferenceView";
import { ColumnList, type Sought } from "./ColumnList";
import { PropagatingDialog } from "./PropagatingDialog";
import { RecipeFit } from "./RecipeFit";
import { folded, newRow } from "./rows";
import { useSchemaEditing } from "./useSchemaEditing";
import "./editor.css";

export function SchemaEditor({ item }: { item: Item }) {
  const { key, editable } = useGraph();
  const editing = useSchemaEditing(item);
  const { rows, declared, wrong, difference, leftOut, dirty, busy, error } = editing;
  const [search, setSearch] = useState("");
  const [sought, setSought] = useState<Sought | null>(null);
  const [reviewing, setReviewing] = useState(false);
  const source = !!item.source;
  // Also by the declared name, so that a row does not vanish while it is renamed.
  const shown = rows.filter(
    (row) =>
      !declared.has(row.key) ||
      [row.name, row.key].some((name) => folded(name).includes(folded(search))),
  );
  const fit = !source && <RecipeFit item={item} columns={rows} changed={!!difference} />;

  function seek(next: Sought) {
    setSearch("");
    setSought(next);
  }
  function add() {
    const row = newRow({ optional: source });
    editing.setDraft([...rows, row]);
    seek({ key: row.key, focus: true });
  }
  async function store() {
    const saved = await editing.store();
    if (saved) notify("Saved");
    return saved;
  }
  function submit() {
    if (wrong[0]) seek({ key: wrong[0].key });
    else if (difference) setReviewing(true);
    else store();
  }
  useHotkeys([["mod+S", () => editable && dirty && !busy && submit()]], [], true);

  return (
    <div className="settings schema-editor">
      <Stack gap="sm" className="schema-editor-body">
        <Group gap="sm" wrap="nowrap">
          <Title order={2}>Schema</Title>
          <Text c="dimmed" size="sm" mr="auto">
            {search && `${shown.length} of `}
            {count(rows.length, "column")}
          </Text>
          <TextInput
            size="xs"
            w={220}
            aria-label="Find a column"
            placeholder="Find a column"
            leftSection={<Search size={14} />}
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
          <ForEditors>
            <Button size="xs" variant="default" leftSection={<Plus size={14} />} onClick={add}>
              Add a column
            </Button>
          </ForEditors>
          <Button
            size="xs"
            variant="default"
            component={Link}
            to={paths.dataset(key, item.id, "settings")}
          >
            Other settings
          </Button>
        </Group>
        <Editable>
          <ColumnList {...{ shown, source, editing, sought }} onSeek={setSought} />
        </Editable>
        {editable && leftOut.length > 0 && (
          <Group gap={6} className="schema-left-out">
            <span className="caption">Removed</span>
            {leftOut.map(({ name, restore }, index) => (
              <Button
                key={index}
                size="compact-xs"
                variant="default"
                aria-label={`Bring back ${name}`}
                rightSection={<Undo2 size={12} />}
                onClick={restore}
              >
                {name}
              </Button>
            ))}
          </Group>
        )}
        {editing.unreadable && (
          <Notice tone="warning" title="The schema cannot be compared with the files">
            {editing.unreadable.message}
          </Notice>
        )}
        {fit}
      </Stack>
      <SaveBar
        busy={busy}
        standing={editing.standing}
        error={reviewing ? null : error}
        unfinished={wrong.length > 0 && `${count(wrong.length, "column")} to put right`}
        saveable={dirty}
        onDiscard={editing.discard}
        onSave={submit}
      />
      {reviewing && difference && (
        <PropagatingDialog
          title={`Change the schema of ${item.name}?`}
          verb="Save"
          changes
          {...{ item, busy }}
          error={editing.failure}
          onSave={store}
          onClose={() => setReviewing(false)}
        >
          <DifferenceView difference={difference} />
          {fit}
          <Text size="sm" c="dimmed">
            {source ? "Its files stay as they are." : "No data is deleted."}
            {difference.retyped.length > 0 &&
              " A value that does not fit its new type stops the reading with an error."}
          </Text>
        </PropagatingDialog>
      )}
      <UnsavedGuard dirty={dirty} />
    </div>
  );
}
