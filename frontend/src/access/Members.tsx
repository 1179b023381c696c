import { Anchor, Button, Group, Select, Table, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ComponentProps, useState } from "react";
import { Link, useNavigate } from "react-router";
import { useAccounts } from "../accounts/queries";
import { useMe } from "../accounts/useMe";
import { api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import type { Role } from "../api/types";
import { useGraph } from "../flow/queries";
import { FormDialog } from "../shell/FormDialog";
import { ErrorNotice } from "../shell/Notice";
import { notify } from "../shell/notify";
import { SAVED } from "../shell/UnsavedGuard";
import { ROLES } from "./roles";

const ONE = "/api/v1/projects/{key}/members/{name}/";

/** Changes here take effect at once, and are no part of the Flow or its history. */
export function Members() {
  const { key, snapshot } = useGraph();
  const { data: me } = useMe();
  const owns = snapshot.role === "owner";
  const { data, error } = useQuery({
    queryKey: keys.members(key),
    queryFn: () => ok(api.GET("/api/v1/projects/{key}/members/", { params: { path: { key } } })),
  });
  const [asked, setAsked] = useState<{ name: string; role?: Role } | null>(null);
  const setting = useSetRole();
  const members = data?.members ?? [];
  return (
    <>
      <Text c="dimmed" size="sm">
        {data && !members.length
          ? "There are no members yet. "
          : "Only they can open the project. "}
        Administrators own every project, listed here or not.
      </Text>
      <ErrorNotice error={error ?? setting.error} />
      {members.length > 0 && (
        <Table layout="fixed" horizontalSpacing={0} aria-label="Members">
          <Table.Tbody>
            {members.map(({ username: name, role, active }) => {
              const own = name === me?.username;
              return (
                <Table.Tr key={name} h={50}>
                  <Table.Td className="ellipsis">
                    <Text span inherit fw={550}>
                      {name}
                    </Text>
                    <span className="muted">{own ? " (you)" : !active && " (deactivated)"}</span>
                  </Table.Td>
                  <Table.Td w={150}>
                    {owns ? (
                      <RoleSelect
                        aria-label={`Role of ${name}`}
                        value={role}
                        onChange={(next) =>
                          next !== role &&
                          (own && !me.administrator ? setAsked : setting.mutate)({
                            name,
                            role: next,
                          })
                        }
                      />
                    ) : (
                      ROLES[role].label
                    )}
                  </Table.Td>
                  <Table.Td w={110} pl="xs">
                    {(owns || own) && (
                      <Button
                        variant="default"
                        fullWidth
                        px={0}
                        aria-label={own ? undefined : `Remove ${name}`}
                        onClick={() => setAsked({ name })}
                      >
                        {own ? "Leave…" : "Remove…"}
                      </Button>
                    )}
                  </Table.Td>
                </Table.Tr>
              );
            })}
          </Table.Tbody>
        </Table>
      )}
      {owns && data && <Adding taken={members.map((each) => each.username)} />}
      {asked?.role ? (
        <SteppingDown name={asked.name} role={asked.role} onClose={() => setAsked(null)} />
      ) : (
        asked && <Removing name={asked.name} onClose={() => setAsked(null)} />
      )}
    </>
  );
}

function useSetRole(then?: () => void) {
  const { key } = useGraph();
  return useMutation({
    mutationFn: ({ name, role }: { name: string; role: Role }) =>
      ok(api.PUT(ONE, { params: { path: { key, name } }, body: { role } })),
    onSuccess({ username, role }) {
      refresh(keys.members(key));
      notify(`${username} is now ${role === "viewer" ? "a" : "an"} ${role}`);
      then?.();
    },
  });
}

type RoleProps = Pick<ComponentProps<typeof Select>, "label" | "aria-label" | "w"> & {
  value: Role;
  onChange: (role: Role) => void;
};

function RoleSelect({ onChange, ...props }: RoleProps) {
  return (
    <Select
      {...props}
      data={Object.entries(ROLES).map(([value, { label }]) => ({ value, label }))}
      comboboxProps={{ width: 340, position: "bottom-end" }}
      renderOption={({ option }) => (
        <div>
          <div>{option.label}</div>
          <Text size="xs" c="dimmed">
            {ROLES[option.value as Role].hint}
          </Text>
        </div>
      )}
      onChange={(role) => onChange(role as Role)}
    />
  );
}

function Adding({ taken }: { taken: string[] }) {
  const { accounts = [], error } = useAccounts();
  const administrator = useMe().data?.administrator;
  const [name, setName] = useState<string | null>(null);
  const [role, setRole] = useState<Role>("viewer");
  const adding = useSetRole(() => setName(null));
  const free = accounts.filter((each) => each.active !== false && !taken.includes(each.username));
  return (
    <>
      <Group gap="xs" align="end" wrap="nowrap">
        <Select
          label="Add a member"
          placeholder="Choose an account"
          flex={1}
          searchable
          limit={200}
          nothingFoundMessage="No other account has this name"
          data={free.map((each) => each.username)}
          value={name}
          onChange={setName}
        />
        <RoleSelect label="As" w={150} value={role} onChange={setRole} />
        <Button
          w={100}
          variant="light"
          disabled={!name}
          loading={adding.isPending}
          onClick={() => name && adding.mutate({ name, role })}
        >
          Add
        </Button>
      </Group>
      <ErrorNotice error={error ?? adding.error} />
      <Text size="xs" c="dimmed">
        Someone without an account needs one from{" "}
        {administrator ? (
          <Anchor component={Link} to="/accounts" inherit underline="always">
            Accounts
          </Anchor>
        ) : (
          "an administrator"
        )}{" "}
        first.
      </Text>
    </>
  );
}

interface DialogProps {
  name: string;
  onClose: () => void;
}

function SteppingDown({ name, role, onClose }: DialogProps & { role: Role }) {
  const { mutate, error, isPending } = useSetRole(onClose);
  return (
    <FormDialog
      title="Stop being an owner?"
      submit={`Become ${role === "viewer" ? "a" : "an"} ${role}`}
      busy={isPending}
      onSubmit={() => mutate({ name, role })}
      {...{ error, onClose }}
    >
      <Text>Only another owner or an administrator can make you one again.</Text>
    </FormDialog>
  );
}

function Removing({ name, onClose }: DialogProps) {
  const { key, settings } = useGraph();
  const { data: me } = useMe();
  const navigate = useNavigate();
  const own = name === me?.username;
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => ok(api.DELETE(ONE, { params: { path: { key, name } } })),
    onSuccess() {
      onClose();
      if (own && !me.administrator) navigate("/", { state: SAVED });
      else refresh(keys.members(key));
    },
  });
  return (
    <FormDialog
      title={own ? `Leave ${settings.name}?` : `Remove ${name}?`}
      submit={own ? "Leave" : "Remove"}
      danger
      busy={isPending}
      onSubmit={mutate}
      {...{ error, onClose }}
    >
      <Text>
        {own && me.administrator
          ? "As an administrator, you can still do everything in it."
          : `${own ? "You" : "They"} can no longer open the project. What ${own ? "you" : "they"} made in it stays.`}
      </Text>
    </FormDialog>
  );
}
