import { Anchor, Button, Checkbox, Group, PasswordInput, Select, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { PlugZap } from "lucide-react";
import { useState } from "react";
import { ApiError, api, ok } from "../api/client";
import { FormDialog } from "../shell/FormDialog";
import { Notice } from "../shell/Notice";
import { AddressFields } from "./AddressFields";
import { type Address, BLANK, type Connection, unfilled } from "./addresses";
import { ConnectionUses } from "./ConnectionUses";
import { refreshConnections } from "./connections";

const TYPES = [
  { value: "postgresql", label: "PostgreSQL" },
  { value: "sqlite", label: "SQLite" },
  { value: "url", label: "Other, by URL" },
] as const;

interface Draft {
  name: string;
  address: Address;
  /** Null keeps the stored one. */
  password: string | null;
  allow_writes: boolean;
}

export function ConnectionDialog({ saved, onClose }: { saved?: Connection; onClose: () => void }) {
  const [original] = useState<Draft>({
    name: saved?.name ?? "",
    address: saved?.address ?? BLANK.postgresql,
    password: null,
    allow_writes: saved?.allow_writes ?? false,
  });
  const [draft, setDraft] = useState(original);
  const [missing, setMissing] = useState<string[]>([]);
  const { address, password, allow_writes } = draft;
  const name = draft.name.trim();

  const test = useMutation({
    mutationFn: () => {
      const body = { address, password, allow_writes, connection: saved?.name };
      return ok(api.POST("/api/v1/connection-test/", { body }));
    },
  });
  const save = useMutation({
    mutationFn: () => {
      const body = { ...draft, name };
      if (!saved) return ok(api.POST("/api/v1/connections/", { body }));
      const params = { path: { name: saved.name } };
      return ok(api.PUT("/api/v1/connections/{name}/", { params, body }));
    },
    onSuccess: () => refreshConnections().then(onClose),
  });

  function forget() {
    setMissing([]);
    test.reset();
    if (!save.isPending) save.reset();
  }
  function set(fields: Partial<Draft>) {
    setDraft({ ...draft, ...fields });
    forget();
  }
  function attempt(action: () => void, empty: string[]) {
    forget();
    if (empty.length) setMissing(empty);
    else action();
  }

  const error = save.error ?? test.error;
  const fields = ["name", "password", ...Object.keys(address).map((key) => `address.${key}`)];
  const field = fields.find((each) => error instanceof ApiError && error.field === each);
  const errorAt = (each: string) => {
    if (missing.includes(each)) return "Fill this in";
    return field === each ? error?.message.replace(`${each}: `, "It ") : undefined;
  };
  const keeps = saved?.has_password && password === null;

  return (
    <FormDialog
      title={saved ? `Edit ${saved.name}` : "New connection"}
      size={540}
      submit="Save"
      dirty={draft !== original}
      busy={save.isPending}
      error={field ? null : error}
      onSubmit={() => attempt(save.mutate, [...(name ? [] : ["name"]), ...unfilled(address)])}
      onClose={onClose}
      aside={
        <Button
          variant="default"
          leftSection={<PlugZap size={15} />}
          loading={test.isPending}
          onClick={() => attempt(test.mutate, unfilled(address))}
        >
          Test
        </Button>
      }
    >
      <Group gap="sm" align="start" grow>
        <TextInput
          label="Name"
          placeholder="warehouse"
          maxLength={50}
          autoComplete="off"
          data-autofocus
          error={errorAt("name")}
          value={draft.name}
          onChange={(event) => set({ name: event.target.value })}
        />
        <Select
          label="Kind"
          data={TYPES}
          allowDeselect={false}
          value={address.type}
          onChange={(type) =>
            type &&
            set({ address: type === original.address.type ? original.address : BLANK[type] })
          }
        />
      </Group>
      {saved && name.toLowerCase() !== saved.name.toLowerCase() && (
        <ConnectionUses name={saved.name} />
      )}
      <AddressFields
        address={address}
        onChange={(changed) => set({ address: changed })}
        errorAt={errorAt}
        password={
          <div>
            <PasswordInput
              label="Password"
              autoComplete="new-password"
              placeholder={errorAt("password") ? undefined : keeps ? "Unchanged" : "None"}
              error={errorAt("password")}
              value={password ?? ""}
              onChange={(event) => set({ password: event.target.value || null })}
            />
            {keeps && (
              <Anchor
                component="button"
                type="button"
                fz="xs"
                onClick={() => set({ password: "" })}
              >
                Use no password
              </Anchor>
            )}
          </div>
        }
      />
      <Checkbox
        mt={4}
        label="Allow writes"
        description="Recipes in any project may then create and replace its tables"
        checked={allow_writes}
        onChange={(event) => set({ allow_writes: event.target.checked })}
      />
      {test.data && <Notice tone="good">{test.data.message}</Notice>}
    </FormDialog>
  );
}
