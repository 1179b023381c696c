import { Paper, Table, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { idLabel } from "../partitions/ids";
import { count, formatNumber } from "../shell/format";
import { Notice } from "../shell/Notice";

interface Props {
  partitions: Schemas["FoundPartition"][];
  total: number;
  height?: number;
}

export function FoundPartitions({ partitions, total, height = 200 }: Props) {
  if (!total) return null;
  return (
    <Paper withBorder mah={height} flex="none" tabIndex={0} style={{ overflow: "auto" }}>
      <Table aria-label="Partitions found" verticalSpacing={5}>
        <Table.Tbody>
          {partitions.map(({ id, files, rows }) => (
            <Table.Tr key={id}>
              <Table.Td className="message">{idLabel(id)}</Table.Td>
              <Table.Td c="dimmed" ta="right" w={130}>
                {files === null ? count(rows ?? 0, "row") : count(files, "file")}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {total > partitions.length && (
        <Text size="sm" c="dimmed" px="xs" py={5}>
          and {formatNumber(total - partitions.length)} more
        </Text>
      )}
    </Paper>
  );
}

const MOST_LISTED = 1000;

export function UnmatchedFiles({ files }: { files: string[] }) {
  if (!files.length) return null;
  const many = `${files.length < MOST_LISTED ? "" : "At least "}${count(files.length, "file")}`;
  const title =
    files.length === 1
      ? "1 file does not match, and is left out"
      : `${many} do not match, and are left out`;
  return (
    <Notice tone="warning" title={title}>
      <Text component="div" inherit mah={84} style={{ overflow: "auto" }}>
        {files.join("\n")}
      </Text>
    </Notice>
  );
}
