import { Progress, Table, Text } from "@mantine/core";
import { fileSize, when } from "../shell/format";
import { Notice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { Listing, RowLink, Section, type StudioStatus } from "./parts";

const NEARLY_FULL_PERCENT = 95;
const HEADINGS = [{ label: "Used by" }, { label: "Size", w: 190, ta: "right" as const }];

export function Disk({ disk }: { disk: StudioStatus["disk"] }) {
  const used = 100 * (1 - disk.free / (disk.size || 1));
  const full = used >= NEARLY_FULL_PERCENT;
  return (
    <Section title="Disk" summary={`${fileSize(disk.free)} free of ${fileSize(disk.size)}`}>
      <Progress value={used} color={full ? "red" : undefined} aria-label="Disk in use" />
      {full && (
        <Notice tone="warning" title="The disk is nearly full">
          Builds and uploads fail when no space is left.
        </Notice>
      )}
      <Listing headings={HEADINGS}>
        {disk.projects.map(({ project, size }) => (
          <Table.Tr key={project}>
            <Table.Td>
              <RowLink to={paths.flow(project)}>{project}</RowLink>
            </Table.Td>
            <Size bytes={size} />
          </Table.Tr>
        ))}
        <Table.Tr>
          <Table.Td c="dimmed">Temporary files</Table.Td>
          <Size bytes={disk.scratch} />
        </Table.Tr>
        <Table.Tr>
          <Table.Td c="dimmed">The database of Flows, jobs and accounts</Table.Td>
          <Size bytes={disk.database} />
        </Table.Tr>
      </Listing>
      {disk.measured_at && (
        <Text c="dimmed" size="sm">
          Files were measured {when(disk.measured_at)}.
        </Text>
      )}
    </Section>
  );
}

function Size({ bytes }: { bytes: number | null }) {
  return (
    <Table.Td ta="right" c={bytes === null ? "dimmed" : undefined}>
      {bytes === null ? "Not measured yet" : fileSize(bytes)}
    </Table.Td>
  );
}
