import { PasswordInput, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { errorAt } from "../projects/known";
import { FormDialog } from "../shell/FormDialog";
import { notify } from "../shell/notify";
import { refreshAccounts } from "./queries";
import { useMe } from "./useMe";

export const PASSWORD_HINT = "At least 8 characters, and not a common one.";

/** With a `name`, an administrator sets that account's password. Otherwise it is one's own. */
export function PasswordDialog({ name, onClose }: { name?: string; onClose: () => void }) {
  const needsCurrent = !!useMe().data?.has_password && !name;
  const [typed, setTyped] = useState({ current_password: "", password: "", again: "" });
  const { current_password, password, again } = typed;
  const [differ, setDiffer] = useState(false);
  const save = useMutation({
    mutationFn: () =>
      ok(
        name
          ? api.POST("/api/v1/accounts/{name}/password/", {
              params: { path: { name } },
              body: { password },
            })
          : api.POST("/api/v1/me/password/", { body: { current_password, password } }),
      ),
    onSuccess() {
      refreshAccounts();
      notify("The password is set");
      onClose();
    },
  });
  const field = (key: keyof typeof typed) => ({
    value: typed[key],
    error: errorAt(save.error, key),
    autoComplete: key === "current_password" ? "current-password" : "new-password",
    onChange(event: { target: { value: string } }) {
      setTyped({ ...typed, [key]: event.target.value });
      setDiffer(false);
      if (!save.isPending) save.reset();
    },
  });
  const atField = Object.keys(typed).some((key) => errorAt(save.error, key));
  return (
    <FormDialog
      title={name ? `Set the password of ${name}` : "Your password"}
      submit="Set password"
      disabled={!password || !again || (needsCurrent && !current_password)}
      busy={save.isPending}
      error={atField ? null : save.error}
      onSubmit={() => (password === again ? save.mutate() : setDiffer(true))}
      onClose={onClose}
    >
      {needsCurrent && (
        <PasswordInput label="Current password" data-autofocus {...field("current_password")} />
      )}
      <PasswordInput
        label="New password"
        description={PASSWORD_HINT}
        data-autofocus
        {...field("password")}
      />
      <PasswordInput
        label="New password again"
        {...field("again")}
        error={differ && "The two passwords differ."}
      />
      <Text size="sm" c="dimmed">
        This signs {name ?? "you"} out of every other browser. API tokens keep working.
      </Text>
    </FormDialog>
  );
}
