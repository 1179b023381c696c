import { Badge, Paper, Table } from "@mantine/core";
import type { Schemas } from "../api/types";

export function DifferenceView({ difference }: { difference: Schemas["Difference"] }) {
  const { added, removed, renamed, retyped, reordered, optional } = difference;
  const rows = [
    ...removed.map(({ name, type }) => ["red", "Removed", name, type]),
    ...added.map(({ name, type }) => ["green", "Added", name, type]),
    ...renamed.map(({ before, after }) => ["blue", "Renamed", `${before} → ${after}`, ""]),
    ...retyped.map(({ name, before, after }) => [
      "yellow",
      "New type",
      name,
      `${before} → ${after}`,
    ]),
    ...optional.map((name) => ["yellow", "Optional", name, "null where a file lacks it"]),
    ...(reordered ? [["blue", "Reordered", "The columns come in another order", ""]] : []),
  ];
  return (
    <Paper withBorder mah={260} style={{ overflow: "auto" }}>
      <Table aria-label="Schema difference">
        <Table.Tbody>
          {rows.map(([color, what, name, type]) => (
            <Table.Tr key={`${what} ${name}`}>
              <Table.Td w={110}>
                <Badge color={color} variant="light" tt="none" fw={600}>
                  {what}
                </Badge>
              </Table.Td>
              <Table.Td className="message" miw={110}>
                {name}
              </Table.Td>
              <Table.Td c="dimmed" ta="right">
                {type}
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Paper>
  );
}
