import { Anchor, Badge, Group, Input, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { ANY, split, unescapePart, valueLabel } from "../partitions/ids";
import { count, formatNumber } from "../shell/format";
import { paths } from "../shell/paths";

const MOST_SHOWN = 8;

function specLabel(spec: string): string {
  const valueOfPart = (part: string) => (part === ANY ? "any" : valueLabel(unescapePart(part)));
  return split(spec)
    .map((part) => split(part, "/").map(valueOfPart).join(" to "))
    .join(" · ");
}

function Specs({ label, specs, color }: { label: string; specs: string[]; color: string }) {
  if (!specs.length) return null;
  return (
    <Group gap="xs" wrap="nowrap" align="start" role="group" aria-label={label}>
      <Text size="sm" c={color === "red" ? color : "dimmed"} w={64} flex="none">
        {label}
      </Text>
      <Group gap={4} miw={0}>
        {specs.slice(0, MOST_SHOWN).map((spec) => (
          <Badge
            key={spec}
            color={color}
            variant="light"
            radius="sm"
            tt="none"
            fz="xs"
            fw={550}
            lts={0}
            px={6}
          >
            {specLabel(spec)}
          </Badge>
        ))}
        {specs.length > MOST_SHOWN && (
          <Text size="xs" c="dimmed">
            and {specs.length < 1000 && formatNumber(specs.length - MOST_SHOWN)} more
          </Text>
        )}
      </Group>
    </Group>
  );
}

interface Props {
  preview: Schemas["RecipePreview"] | undefined;
  stale: boolean;
  picker: ReactNode;
}

/** What one target reads of each partitioned input. */
export function Tester({ preview, stale, picker }: Props) {
  const graph = useGraph();
  const problem = preview?.problem;
  const reads = problem?.field?.startsWith("dependencies.") ? [] : (preview?.reads ?? []);
  if (!picker && !reads.length) return null;
  return (
    <Paper withBorder p="sm" bg="var(--canvas)" role="group" aria-label="Tester" aria-busy={stale}>
      <Stack gap={8}>
        {picker}
        {problem?.field === "partition" && (
          <Input.Error className="message">{problem.message}</Input.Error>
        )}
        {reads.map(({ item, count: size, partitions, missing, empty }) => (
          <Stack key={item} gap={4} opacity={stale ? 0.5 : 1}>
            <Text size="sm">
              It reads {size ? count(size, "partition") : "no partition"} of{" "}
              <Text span inherit fw={600}>
                {graph.nameOf(item)}
              </Text>
              {missing.length ? ", and cannot be built while any is missing." : "."}
            </Text>
            <Specs label="Reads" specs={partitions} color="blue" />
            <Specs label="Missing" specs={missing} color="red" />
            {missing.length > 0 && (
              <Text size="xs" c="dimmed">
                To build it all the same, treat missing partitions as empty in the{" "}
                <Anchor
                  href={paths.dataset(graph.key, item, "settings")}
                  target="_blank"
                  inherit
                  underline="always"
                >
                  settings of {graph.nameOf(item)}
                </Anchor>
                .
              </Text>
            )}
            <Specs label="As empty" specs={empty} color="gray" />
          </Stack>
        ))}
      </Stack>
    </Paper>
  );
}
