import { Badge, Button, Group, Paper, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Database, Plus } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { AdministrationPage } from "./AdministrationPage";
import { AllowedProjects } from "./AllowedProjects";
import { type Connection, describe, kindLabel } from "./addresses";
import { ConnectionDialog } from "./ConnectionDialog";
import { ConnectionUses } from "./ConnectionUses";
import { refreshConnections, useConnections } from "./connections";

type Open = { to: "edit"; saved?: Connection } | { to: "delete"; name: string } | null;

export function ConnectionsPage() {
  const [open, setOpen] = useState<Open>(null);
  const close = () => setOpen(null);
  const { connections, error } = useConnections();
  return (
    <AdministrationPage
      title="Connections"
      about="Databases that projects can read from, and write to if you allow it. Passwords are stored encrypted, and are never shown again."
      action={
        <Button leftSection={<Plus size={15} />} onClick={() => setOpen({ to: "edit" })}>
          New connection
        </Button>
      }
    >
      <ErrorNotice error={error} />
      {connections?.length === 0 && (
        <Placeholder
          icon={Database}
          title="No connections yet"
          text="Add one to PostgreSQL, a SQLite file or another database."
        />
      )}
      {!!connections?.length && (
        <Paper withBorder radius="lg" px="sm">
          <Table verticalSpacing="sm" layout="fixed">
            <Table.Tbody>
              {connections.map((each) => (
                <Row key={each.name} connection={each} onOpen={setOpen} />
              ))}
            </Table.Tbody>
          </Table>
        </Paper>
      )}
      {open?.to === "edit" && <ConnectionDialog saved={open.saved} onClose={close} />}
      {open?.to === "delete" && <DeleteDialog name={open.name} onClose={close} />}
    </AdministrationPage>
  );
}

function Row({ connection, onOpen }: { connection: Connection; onOpen: (open: Open) => void }) {
  const { name, type, address, allow_writes } = connection;
  const place = address ? describe(address) : "";
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={550} truncate>
          {name}
        </Text>
        <Text c="dimmed" fz="sm" truncate title={place}>
          {kindLabel(type)} · {place}
        </Text>
      </Table.Td>
      <Table.Td w={150}>
        <Badge variant="light" tt="none" color={allow_writes ? "orange" : "gray"}>
          {allow_writes ? "Reads and writes" : "Reads only"}
        </Badge>
      </Table.Td>
      <Table.Td w={150}>
        <AllowedProjects of="connections" name={name} />
      </Table.Td>
      <Table.Td w={160}>
        <Group gap="xs" justify="end" wrap="nowrap">
          <Button
            size="xs"
            variant="default"
            aria-label={`Edit ${name}`}
            onClick={() => onOpen({ to: "edit", saved: connection })}
          >
            Edit
          </Button>
          <Button
            size="xs"
            variant="default"
            c="red"
            aria-label={`Delete ${name}`}
            onClick={() => onOpen({ to: "delete", name })}
          >
            Delete
          </Button>
        </Group>
      </Table.Td>
    </Table.Tr>
  );
}

function DeleteDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const remove = useMutation({
    mutationFn: () => ok(api.DELETE("/api/v1/connections/{name}/", { params: { path: { name } } })),
    onSuccess: () => refreshConnections().then(onClose),
  });
  return (
    <FormDialog
      title={`Delete ${name}?`}
      submit="Delete connection"
      danger
      busy={remove.isPending}
      error={remove.error}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <Text>Its address and password are forgotten. The database itself is not touched.</Text>
      <ConnectionUses name={name} />
    </FormDialog>
  );
}
