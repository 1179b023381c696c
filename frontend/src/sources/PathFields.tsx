import { TextInput } from "@mantine/core";

interface Paths {
  path: string;
  marker?: string | null;
}

export function PathFields({
  value,
  onChange,
}: {
  value: Paths;
  onChange: (paths: Paths) => void;
}) {
  return (
    <>
      <TextInput
        label="Path"
        description="A file, a folder or a glob on the server"
        placeholder="/data/orders/*.csv"
        data-autofocus
        value={value.path}
        onChange={(event) => onChange({ marker: value.marker, path: event.target.value })}
      />
      <TextInput
        label="Marker file"
        description="Optional. With one, the source counts as changed only when this file changes"
        placeholder="/data/orders/_READY"
        value={value.marker ?? ""}
        onChange={(event) => onChange({ path: value.path, marker: event.target.value || null })}
      />
    </>
  );
}
