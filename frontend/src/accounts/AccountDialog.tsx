import { Checkbox, PasswordInput, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { errorAt } from "../projects/known";
import { FormDialog } from "../shell/FormDialog";
import { Notice } from "../shell/Notice";
import { PASSWORD_HINT } from "./PasswordDialog";
import { type Account, refreshAccounts } from "./queries";

export function AccountDialog({ saved, onClose }: { saved?: Account; onClose: () => void }) {
  const [original] = useState({
    username: "",
    password: "",
    administrator: !!saved?.administrator,
    writes_python: !!saved?.writes_python,
  });
  const [draft, setDraft] = useState(original);
  const { username, password, administrator, writes_python } = draft;
  const save = useMutation({
    mutationFn: () => {
      if (!saved) {
        return ok(api.POST("/api/v1/accounts/", { body: { ...draft, username: username.trim() } }));
      }
      const params = { path: { name: saved.username } };
      const body = { administrator, writes_python };
      return ok(api.PATCH("/api/v1/accounts/{name}/", { params, body }));
    },
    onSuccess: () => refreshAccounts().then(onClose),
  });
  function set(fields: Partial<typeof draft>) {
    setDraft({ ...draft, ...fields });
    if (!save.isPending) save.reset();
  }
  const [ofName, ofPassword] = [errorAt(save.error, "username"), errorAt(save.error, "password")];
  return (
    <FormDialog
      title={saved ? `Permissions of ${saved.username}` : "New account"}
      submit={saved ? "Save" : "Add account"}
      size={520}
      dirty={draft !== original}
      disabled={!saved && !(username.trim() && password)}
      busy={save.isPending}
      error={ofName || ofPassword ? null : save.error}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      {!saved && (
        <>
          <TextInput
            label="Username"
            autoComplete="off"
            maxLength={150}
            data-autofocus
            error={ofName}
            value={username}
            onChange={(event) => set({ username: event.target.value })}
          />
          <PasswordInput
            label="Password"
            description={`${PASSWORD_HINT} They can change it once they have signed in.`}
            autoComplete="new-password"
            error={ofPassword}
            value={password}
            onChange={(event) => set({ password: event.target.value })}
          />
        </>
      )}
      <Checkbox
        mt={4}
        label="Administrator"
        description="Owns every project, manages accounts and connections, and may write Python."
        checked={administrator}
        onChange={(event) => set({ administrator: event.target.checked })}
      />
      <Checkbox
        label="May write Python"
        description="In recipes and partition dependencies. Any editor can run code that is there."
        disabled={administrator}
        checked={administrator || writes_python}
        onChange={(event) => set({ writes_python: event.target.checked })}
      />
      {(administrator || writes_python) && (
        <Notice tone="warning" title="This gives access to the whole server">
          Python is not confined. It can read and change every project's data, the stored passwords,
          and all else that the server's own user can. Allow it only to someone whom you would trust
          as an administrator.
        </Notice>
      )}
    </FormDialog>
  );
}
