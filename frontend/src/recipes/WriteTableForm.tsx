import { Checkbox, Select, Stack, Text, TextInput } from "@mantine/core";
import { useConnections } from "../administration/connections";
import type { Schemas } from "../api/types";
import { Notice } from "../shell/Notice";
import { type Editor, type FormProps, VariableHint } from "./form";

type Settings = Schemas["WriteTableSettings"];

function WriteTableForm({ settings, onChange, dimensions, errorAt }: FormProps<Settings>) {
  const { connections, named } = useConnections();
  const chosen = named(settings.connection);
  const choices = (connections ?? []).map(({ name, allow_writes }) => ({
    value: name,
    label: allow_writes ? name : `${name} (for reading only)`,
    disabled: !allow_writes,
  }));
  if (settings.connection && !chosen) {
    choices.push({ value: settings.connection, label: settings.connection, disabled: true });
  }
  const unusable =
    connections &&
    settings.connection &&
    !chosen?.allow_writes &&
    (chosen ? "It is for reading only." : "There is no connection of this name.");
  const set = (fields: Partial<Settings>) => onChange({ ...settings, ...fields });
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        Each run replaces {dimensions.length ? "one partition's" : "all"} rows of the table, whole
        or not at all. The output dataset keeps what was written.
      </Text>
      {connections && !connections.some((each) => each.allow_writes) && (
        <Notice tone="info">
          No connection allows writing. An administrator sets that up under Connections, in the
          account menu.
        </Notice>
      )}
      <Select
        label="Connection"
        placeholder="Choose one"
        data={choices}
        value={chosen?.name ?? (settings.connection || null)}
        allowDeselect={false}
        error={errorAt("connection") ?? unusable}
        onChange={(connection) => set({ connection: connection ?? "" })}
      />
      <TextInput
        label="Table"
        description="It is created if it is missing"
        value={settings.table}
        error={errorAt("table")}
        onChange={(event) => set({ table: event.target.value })}
      />
      {(chosen?.type !== "sqlite" || settings.namespace) && (
        <TextInput
          label="Database schema"
          placeholder="The connection's own"
          value={settings.namespace}
          error={errorAt("namespace")}
          onChange={(event) => set({ namespace: event.target.value })}
        />
      )}
      <VariableHint />
      <Checkbox
        label={
          dimensions.length
            ? "Add the columns that the table lacks"
            : "Drop the table and make it anew if its columns differ"
        }
        description="Otherwise the run fails, and names the columns"
        checked={settings.alter_table}
        onChange={(event) => set({ alter_table: event.target.checked })}
      />
      <Checkbox
        label="Write to the table"
        description="Turn it off for a trial: only the output dataset is built"
        checked={settings.write}
        onChange={(event) => set({ write: event.target.checked })}
      />
    </Stack>
  );
}

export const writeTableEditor: Editor<Settings> = {
  initial: () => ({ connection: "", table: "", namespace: "", alter_table: false, write: true }),
  Form: WriteTableForm,
};
