import { Code, Stack, Text, TextInput } from "@mantine/core";

interface Props {
  value: string;
  onChange: (pattern: string) => void;
  /** The path of one of the files. */
  example?: string;
  error?: string;
}

const MEANINGS = {
  "%Y": "year",
  "%M": "month",
  "%D": "day",
  "%H": "hour",
  "%{name}": "a value",
  "*": "anything",
};

export function PatternField({ value, onChange, example, error }: Props) {
  return (
    <Stack gap={6}>
      <TextInput
        label="Pattern"
        description={example ? `For paths like ${example}` : "Where a path tells the partition"}
        placeholder="%Y/%M/%D/*.csv"
        maxLength={1000}
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: 13 } }}
        value={value}
        error={error}
        onChange={(event) => onChange(event.target.value)}
      />
      <Text size="xs" c="dimmed" lh={1.9}>
        {Object.entries(MEANINGS).map(([token, meaning]) => (
          <span key={token} style={{ display: "inline-block", marginRight: 10 }}>
            <Code>{token}</Code> {meaning}
          </span>
        ))}
      </Text>
    </Stack>
  );
}
