import {
  Button,
  Checkbox,
  Group,
  NumberInput,
  Paper,
  Select,
  SimpleGrid,
  Stack,
  Text,
  Title,
} from "@mantine/core";
import { useState } from "react";
import { openDialog } from "../actions/Dialogs";
import type { Item, Source } from "../api/types";
import { update } from "../flow/editing";
import { useDraft } from "../flow/useDraft";
import { DifferenceView } from "../schema/DifferenceView";
import { accepting, SchemaOffer, type SchemaUpdate } from "../schema/SchemaOffer";
import { count } from "../shell/format";
import { AddButton, RemoveButton } from "../shell/ListButtons";
import { without } from "../shell/lists";
import { ErrorNotice, Notice } from "../shell/Notice";
import { notify } from "../shell/notify";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { useDetection } from "./detection";
import { PathFields } from "./PathFields";
import { pickFiles } from "./uploading";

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

export function SourceSettings({ item, source: stored }: { item: Item; source: Source }) {
  const { draft, setDraft, dirty, save, discard, error, busy } = useDraft(stored);
  const { detection, error: unreadable } = useDetection(
    draft.type === "files" && !draft.path ? null : draft,
    item.id,
  );
  const [offering, setOffering] = useState(false);
  const set = (fields: Partial<Source>) => setDraft({ ...draft, ...fields } as Source);
  const change = detection?.update;

  async function submit(accepted: SchemaUpdate[]) {
    setOffering(false);
    const operations = [update(item.id, { source: draft }), ...accepting(accepted)];
    if (await save({ summary: `Change the settings of ${item.name}`, operations })) notify("Saved");
  }

  async function addFiles() {
    const files = await pickFiles();
    if (files.length) openDialog({ kind: "files", item, files });
  }

  return (
    <SimpleGrid cols={2} spacing="lg">
      <Paper withBorder radius="lg" p="lg">
        <Stack gap="sm">
          <Title order={2}>Files</Title>
          {draft.type === "files" ? (
            <PathFields value={draft} onChange={(paths) => set(paths as Partial<Source>)} />
          ) : (
            <div>
              {draft.files.map((file, index) => (
                <Group key={file.id} justify="space-between" wrap="nowrap" mih={30}>
                  <Text truncate>{file.name}</Text>
                  {draft.files.length > 1 && (
                    <RemoveButton
                      label={`Remove ${file.name}`}
                      onClick={() => set({ files: without(draft.files, index) })}
                    />
                  )}
                </Group>
              ))}
              {!dirty && <AddButton label="Add or replace files…" onClick={addFiles} />}
            </div>
          )}
          {detection?.found.format !== "parquet" && (
            <TextSettings source={draft} found={detection?.found ?? {}} set={set} />
          )}
          <ErrorNotice error={error} />
          <Group gap="xs" justify="end">
            {dirty && (
              <Button variant="default" onClick={discard}>
                Discard
              </Button>
            )}
            <Button
              disabled={!dirty || (!detection && !unreadable)}
              loading={busy}
              onClick={() => (change ? setOffering(true) : submit([]))}
            >
              Save
            </Button>
          </Group>
        </Stack>
      </Paper>
      <Stack gap="sm" pt="lg">
        <Title order={2}>What the files hold</Title>
        <ErrorNotice error={unreadable} />
        {detection && (
          <Text c="dimmed">
            {count(detection.files.length, "file")} with {count(detection.columns.length, "column")}
            {change
              ? ". Compared with the dataset's schema:"
              : item.schema
                ? ", as the dataset's schema says."
                : "."}
          </Text>
        )}
        {change && <DifferenceView difference={change.difference} />}
        {change && !dirty && (
          <Button variant="light" w="fit-content" onClick={() => submit([change])}>
            Update the schema
          </Button>
        )}
        {detection?.warnings.map((warning) => (
          <Notice key={warning} tone="warning">
            {warning}
          </Notice>
        ))}
      </Stack>
      {offering && change && (
        <SchemaOffer updates={[change]} onSave={submit} onClose={() => setOffering(false)} />
      )}
      <UnsavedGuard dirty={dirty} />
    </SimpleGrid>
  );
}

function TextSettings(props: {
  source: Source;
  found: Record<string, string>;
  set: (fields: Partial<Source>) => void;
}) {
  const { source, found, set } = props;
  return (
    <>
      <Title order={2} mt="xs">
        Reading
      </Title>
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
    </>
  );
}
