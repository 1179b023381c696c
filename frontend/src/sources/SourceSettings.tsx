/** The parts of a dataset's settings that only a source has. */
import {
  Button,
  Checkbox,
  Group,
  NumberInput,
  Select,
  SimpleGrid,
  Stack,
  Text,
  Title,
} from "@mantine/core";
import { openDialog } from "../actions/Dialogs";
import type { Item, Source } from "../api/types";
import { DifferenceView } from "../schema/DifferenceView";
import { usePropagate } from "../schema/editor/PropagatingDialog";
import { Card } from "../settings/Card";
import type { SettingsEditing } from "../settings/useSettings";
import { count } from "../shell/format";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { without } from "../shell/lists";
import { ErrorNotice, Notice } from "../shell/Notice";
import { PathFields } from "./PathFields";
import { pickFiles } from "./uploading";

interface Props {
  item: Item;
  source: Source;
  editing: SettingsEditing;
}

const CHOICES = {
  separator: [
    "Separator",
    { ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space" },
  ],
  encoding: [
    "Encoding",
    {
      "utf-8": "UTF-8",
      "utf-16": "UTF-16",
      cp1252: "Windows-1252",
      cp1250: "Windows-1250",
      cp1251: "Windows-1251",
      shift_jis: "Shift JIS",
      gb18030: "GB 18030",
    },
  ],
  date_order: ["Date order", { dmy: "Day first", mdy: "Month first" }],
  decimal_mark: ["Decimal mark", { ".": "Point", ",": "Comma" }],
} satisfies Record<string, [string, Record<string, string>]>;

export function FilesFields({ item, source, editing }: Props) {
  const problem = editing.stale ? null : editing.trial?.problem;

  async function addFiles() {
    const files = await pickFiles();
    if (files.length) openDialog({ kind: "files", item, files });
  }

  return (
    <Card title="Files">
      {source.type === "files" ? (
        <PathFields
          value={source}
          markerError={problem?.field === "source.marker" ? problem.message : undefined}
          onChange={(paths) => editing.set({ source: { ...source, ...paths } })}
        />
      ) : (
        <div>
          <div style={{ maxHeight: 160, overflow: "auto" }}>
            {source.files.map((file, index) => (
              <Group key={file.id} justify="space-between" wrap="nowrap" mih={30}>
                <Text truncate>{file.name}</Text>
                {source.files.length > 1 && (
                  <RemoveButton
                    label={`Remove ${file.name}`}
                    onClick={() =>
                      editing.set({ source: { ...source, files: without(source.files, index) } })
                    }
                  />
                )}
              </Group>
            ))}
          </div>
          {!editing.dirty && <AddButton label="Add or replace files…" onClick={addFiles} />}
        </div>
      )}
    </Card>
  );
}

export function FilesSummary({ item, editing }: Props) {
  const { detection, unreadable, difference, dirty } = editing;
  const propagate = usePropagate(item);
  return (
    <Stack gap="xs">
      <Title order={2}>What the files hold</Title>
      <ErrorNotice error={unreadable} />
      {!detection && !unreadable && <Text c="dimmed">Not read yet.</Text>}
      {detection && (
        <Text c="dimmed">
          {count(detection.files.length, "file")} with {count(detection.columns.length, "column")}
          {difference
            ? ". Compared with the dataset's schema:"
            : item.schema && !detection.update
              ? ", as the dataset's schema says."
              : "."}
        </Text>
      )}
      {difference && <DifferenceView difference={difference.difference} />}
      {difference && !dirty && (
        <Group gap="xs">
          {propagate && (
            <Button onClick={async () => (await editing.store([difference])) && propagate()}>
              Update and propagate
            </Button>
          )}
          <Button variant="light" onClick={() => editing.store([difference])}>
            Update the schema
          </Button>
        </Group>
      )}
      {detection?.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
    </Stack>
  );
}

export function ReadingFields({ source, editing }: Props) {
  const found = editing.detection?.found ?? {};
  const set = (fields: Partial<Source>) =>
    editing.set({ source: { ...source, ...fields } as Source });
  return (
    <Card title="Reading">
      <SimpleGrid cols={2} spacing="sm">
        {Object.entries(CHOICES).map(([field, [label, known]]) => {
          const value = source[field as keyof typeof CHOICES];
          const options: Record<string, string> = { ...(value && { [value]: value }), ...known };
          const detected = found[field];
          const automatic =
            detected && !value ? `Detect (${options[detected] ?? detected})` : "Detect";
          return (
            <Select
              key={field}
              label={label}
              data={Object.entries({ detect: automatic, ...options }).map(([value, label]) => ({
                value,
                label,
              }))}
              value={value ?? "detect"}
              onChange={(next) => set({ [field]: next === "detect" ? null : next })}
            />
          );
        })}
        <NumberInput
          label="Header row"
          placeholder={found.header_row ? `Detect (${found.header_row})` : "Detect"}
          min={1}
          allowDecimal={false}
          allowNegative={false}
          value={source.header_row ?? ""}
          onChange={(row) => set({ header_row: Number(row) || null })}
        />
        <NumberInput
          label="Skip footer rows"
          allowDecimal={false}
          allowNegative={false}
          value={source.skip_footer}
          onChange={(rows) => set({ skip_footer: Number(rows) })}
        />
      </SimpleGrid>
      <Checkbox
        label="Detect types"
        description="Otherwise every column is a string"
        checked={source.infer_types}
        onChange={(event) => set({ infer_types: event.target.checked })}
      />
    </Card>
  );
}
