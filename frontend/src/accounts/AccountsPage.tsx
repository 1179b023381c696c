import { ActionIcon, Badge, Button, Group, Paper, Table, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { Ellipsis, KeyRound, Plus, ShieldCheck, Trash2, UserCheck, UserX } from "lucide-react";
import { useState } from "react";
import { ActionMenu } from "../actions/ActionMenu";
import { AdministrationPage } from "../administration/AdministrationPage";
import { api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { when } from "../shell/format";
import { ErrorNotice } from "../shell/Notice";
import { AccountDialog } from "./AccountDialog";
import { PasswordDialog } from "./PasswordDialog";
import { type Account, refreshAccounts, useAccounts } from "./queries";
import { useMe } from "./useMe";

type Verb = "Deactivate" | "Activate" | "Delete";
type Open = { to: "edit"; account?: Account } | { to: "password" | Verb; account: Account } | null;

export function AccountsPage() {
  const [open, setOpen] = useState<Open>(null);
  const onClose = () => setOpen(null);
  const { accounts, error } = useAccounts();
  return (
    <AdministrationPage
      title="Accounts"
      about="Everyone who can sign in. An account sees the projects that it has created, and those whose owners have added it under Settings."
      action={
        <Button leftSection={<Plus size={15} />} onClick={() => setOpen({ to: "edit" })}>
          New account
        </Button>
      }
    >
      <ErrorNotice error={error} />
      {accounts && (
        <Paper withBorder radius="lg" px="sm">
          <Table verticalSpacing="sm" layout="fixed" aria-label="Accounts">
            <Table.Tbody>
              {accounts.map((each) => (
                <Row key={each.username} account={each} onOpen={setOpen} />
              ))}
            </Table.Tbody>
          </Table>
        </Paper>
      )}
      {open?.to === "edit" ? (
        <AccountDialog saved={open.account} onClose={onClose} />
      ) : open?.to === "password" ? (
        <PasswordDialog name={open.account.username} onClose={onClose} />
      ) : (
        open && <Confirming verb={open.to} name={open.account.username} onClose={onClose} />
      )}
    </AdministrationPage>
  );
}

function Row({ account, onOpen }: { account: Account; onOpen: (open: Open) => void }) {
  const { username, administrator, active, last_sign_in: signedIn } = account;
  const own = useMe().data?.username === username;
  const marks = [
    administrator && ["Administrator", "blue"],
    !administrator && account.writes_python && ["Writes Python", "yellow"],
    !account.has_password && ["No password", "gray"],
    !active && ["Deactivated", "red"],
  ].filter((each) => !!each);
  const opening = (to: NonNullable<Open>["to"]) => () => onOpen({ to, account });
  const disabled = own && "It is your own";
  const actions = [
    [
      { label: "Permissions…", icon: ShieldCheck, run: opening("edit") },
      { label: "Set a password…", icon: KeyRound, run: opening("password") },
    ],
    [
      active
        ? { label: "Deactivate…", icon: UserX, disabled, run: opening("Deactivate") }
        : { label: "Activate…", icon: UserCheck, run: opening("Activate") },
      { label: "Delete…", icon: Trash2, disabled, run: opening("Delete") },
    ],
  ];
  return (
    <Table.Tr>
      <Table.Td>
        <Text fw={550} truncate c={active ? undefined : "dimmed"}>
          {username}
          {own && (
            <Text span inherit fw={400} c="dimmed">
              {" "}
              (you)
            </Text>
          )}
        </Text>
        <Text c="dimmed" fz="sm">
          {signedIn ? `Last signed in ${when(signedIn)}` : "Has never signed in"}
        </Text>
      </Table.Td>
      <Table.Td w={360}>
        <Group gap={6} justify="end">
          {marks.map(([label, color]) => (
            <Badge key={label} color={color} variant="light" tt="none" fw={600}>
              {label}
            </Badge>
          ))}
        </Group>
      </Table.Td>
      <Table.Td w={50}>
        <ActionMenu groups={actions} position="bottom-end">
          <ActionIcon
            variant="default"
            size={30}
            display="flex"
            aria-label={`Actions for ${username}`}
          >
            <Ellipsis size={16} />
          </ActionIcon>
        </ActionMenu>
      </Table.Td>
    </Table.Tr>
  );
}

const EFFECTS: Record<Verb, string> = {
  Deactivate:
    "It is signed out, and its password and API tokens stop working. Its roles and its name in the history stay, and you can activate it again.",
  Activate: "Its password, API tokens and roles work again.",
  Delete:
    "This is for an account that has made nothing, and cannot be undone. Deactivate any other.",
};

function Confirming({ verb, name, onClose }: { verb: Verb; name: string; onClose: () => void }) {
  const params = { path: { name } };
  const { mutate, error, isPending } = useMutation({
    mutationFn: async () => {
      const body = { active: verb === "Activate" };
      if (verb === "Delete") await ok(api.DELETE("/api/v1/accounts/{name}/", { params }));
      else await ok(api.PATCH("/api/v1/accounts/{name}/", { params, body }));
    },
    onSuccess: () => refreshAccounts().then(onClose),
  });
  return (
    <FormDialog
      title={`${verb} ${name}?`}
      submit={verb}
      danger={verb !== "Activate"}
      busy={isPending}
      onSubmit={mutate}
      {...{ error, onClose }}
    >
      <Text>{EFFECTS[verb]}</Text>
    </FormDialog>
  );
}
