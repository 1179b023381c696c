import { Radio, Stack } from "@mantine/core";

interface Props {
  data: boolean;
  onChange: (data: boolean) => void;
  size?: string;
}

export function DataChoice({ data, onChange, size }: Props) {
  return (
    <Radio.Group label="Contents" value={String(data)} onChange={(v) => onChange(v === "true")}>
      <Stack gap="xs" mt={6}>
        <Radio
          value="true"
          label={`The Flow and its data${size ? ` (up to ${size})` : ""}`}
          description="With uploaded files and all that is built now."
        />
        <Radio
          value="false"
          label="The Flow alone"
          description="Files must be uploaded, and datasets built, again."
        />
      </Stack>
    </Radio.Group>
  );
}
