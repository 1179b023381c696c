import { Checkbox, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import type { Editor, FormProps } from "./form";

type Settings = Schemas["SyncSettings"];

export function RedispatchField<S extends Settings>(props: FormProps<S>) {
  const { settings, onChange, tables, errorAt } = props;
  const partitioned = tables[0]?.partitioned;
  return (
    <Checkbox
      label="Split the rows into partitions (redispatch)"
      description={
        partitioned
          ? "Only for an input that is not partitioned"
          : "By a date or another column. One run makes all the partitions"
      }
      disabled={partitioned && !settings.redispatch}
      checked={settings.redispatch}
      error={errorAt("redispatch")}
      onChange={(event) => onChange({ ...settings, redispatch: event.target.checked })}
    />
  );
}

function SyncForm(props: FormProps<Settings>) {
  return (
    <Stack gap="sm">
      <Text size="sm" c="dimmed">
        A sync copies its input as it is. The copy stays the same until it is built again, whatever
        happens to the input.
      </Text>
      <RedispatchField {...props} />
    </Stack>
  );
}

export const syncEditor: Editor<Settings> = {
  initial: () => ({ redispatch: false }),
  Form: SyncForm,
  outputs: "free",
};
