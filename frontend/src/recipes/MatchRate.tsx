import { Group, Stack, Text } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import type { Schemas } from "../api/types";

interface Props {
  findings: Schemas["Finding"][];
  /** The join's. */
  field: string;
  sampled: boolean;
  stale: boolean;
}

export function MatchRate({ findings, field, sampled, stale }: Props) {
  const [rate, repeats] = [field, `${field}.conditions`].map(
    (at) => findings.find((each) => each.field === at)?.message,
  );
  if (!rate) return null;
  return (
    <Stack gap={4} role="status" aria-label="Match rate" opacity={stale ? 0.45 : 1}>
      <Text size="sm" className="message">
        {rate}
      </Text>
      {repeats && (
        <Group gap={6} wrap="nowrap" align="start" c="yellow">
          <TriangleAlert size={15} aria-label="Warning" style={{ flex: "none", marginTop: 2 }} />
          <Text size="sm" fw={550}>
            {repeats}
          </Text>
        </Group>
      )}
      {sampled && (
        <Text size="xs" c="dimmed">
          Counted on a sample, the start of the first input. The rest of it may match differently,
          and may match rows that look unmatched here.
        </Text>
      )}
    </Stack>
  );
}
