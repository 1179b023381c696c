/** The list of connections, or of channels. */
import { Button, Group, Paper, Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { AllowedProjects } from "./AllowedProjects";

export function Rows({ children }: { children: ReactNode }) {
  return (
    <Paper withBorder radius="lg" px="sm">
      <Table verticalSpacing="sm" layout="fixed">
        <Table.Tbody>{children}</Table.Tbody>
      </Table>
    </Paper>
  );
}

interface Props {
  of: "connections" | "channels";
  name: string;
  about: string;
  children: ReactNode;
  onEdit: () => void;
  onDelete: () => void;
}

export function Row({ of, name, about, children, onEdit, onDelete }: Props) {
  const small = { size: "xs", variant: "default" };
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={550} truncate>
          {name}
        </Text>
        <Text c="dimmed" fz="sm" truncate title={about}>
          {about}
        </Text>
      </Table.Td>
      <Table.Td w={of === "channels" ? 220 : 150}>{children}</Table.Td>
      <Table.Td w={150}>
        <AllowedProjects of={of} name={name} />
      </Table.Td>
      <Table.Td w={160}>
        <Group gap="xs" justify="end" wrap="nowrap">
          <Button {...small} aria-label={`Edit ${name}`} onClick={onEdit}>
            Edit
          </Button>
          <Button {...small} c="red" aria-label={`Delete ${name}`} onClick={onDelete}>
            Delete
          </Button>
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}
