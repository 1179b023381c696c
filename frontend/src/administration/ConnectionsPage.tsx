import { Badge, Button, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Database, Plus } from "lucide-react";
import { useState } from "react";
import { api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { ErrorNotice } from "../shell/Notice";
import { Placeholder } from "../shell/Placeholder";
import { AdministrationPage } from "./AdministrationPage";
import { type Connection, describe, kindLabel } from "./addresses";
import { ConnectionDialog } from "./ConnectionDialog";
import { ConnectionUses } from "./ConnectionUses";
import { refreshConnections, useConnections } from "./connections";
import { Row, Rows } from "./rows";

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
        <Rows>
          {connections.map((each) => (
            <Row
              key={each.name}
              of="connections"
              name={each.name}
              about={`${kindLabel(each.type)} · ${each.address ? describe(each.address) : ""}`}
              onEdit={() => setOpen({ to: "edit", saved: each })}
              onDelete={() => setOpen({ to: "delete", name: each.name })}
            >
              <Badge variant="light" tt="none" color={each.allow_writes ? "orange" : "gray"}>
                {each.allow_writes ? "Reads and writes" : "Reads only"}
              </Badge>
            </Row>
          ))}
        </Rows>
      )}
      {open?.to === "edit" && <ConnectionDialog saved={open.saved} onClose={close} />}
      {open?.to === "delete" && <DeleteDialog name={open.name} onClose={close} />}
    </AdministrationPage>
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
