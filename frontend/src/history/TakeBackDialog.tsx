import { Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { ApiError, api, ok } from "../api/client";
import { accept } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { FormDialog } from "../shell/FormDialog";
import { count } from "../shell/format";
import { notify } from "../shell/notify";
import { ChangeDetails, type PastChange } from "./ChangeDetails";

export interface TakeBack {
  action: "revert" | "restore";
  change: PastChange;
  /** The newest revision that the user saw. */
  base: number;
}

export function TakeBackDialog({
  action,
  change,
  base,
  onClose,
}: TakeBack & { onClose: () => void }) {
  const { key } = useGraph();
  const { revision, summary } = change;
  const reverts = action === "revert";
  const options = { params: { path: { key, revision } }, parseAs: "text" } as const;
  const { mutate, error, isPending } = useMutation({
    mutationFn: () =>
      ok(
        reverts
          ? api.POST("/api/v1/projects/{key}/history/{revision}/revert/", options)
          : api.POST("/api/v1/projects/{key}/history/{revision}/restore/", {
              ...options,
              body: { base_revision: base },
            }),
      ),
    onSuccess: (snapshot) => {
      accept(key, snapshot);
      notify(reverts ? `Reverted: ${summary}` : `The Flow is as it was at revision ${revision}`);
      onClose();
    },
  });
  return (
    <FormDialog
      title={reverts ? `Revert “${summary}”?` : `Go back to revision ${revision}?`}
      submit={reverts ? "Revert" : "Go back"}
      size={reverts ? 620 : 500}
      focusSubmit
      onSubmit={mutate}
      busy={isPending}
      disabled={error instanceof ApiError && error.code === "conflict"}
      {...{ error, onClose }}
    >
      {reverts ? (
        <>
          <Text>
            What it added is deleted, what it deleted comes back, and what it changed gets its
            former value. Later changes stay. This is what it did:
          </Text>
          <ChangeDetails change={change} />
        </>
      ) : (
        <Text className="message">
          The Flow will be as it was just after “{summary}”. That takes back{" "}
          {count(base - revision, "later change")}, your own and other people's.
        </Text>
      )}
      <Text size="sm" c="dimmed">
        It becomes a new change, which you can undo. Deleted datasets come back with their data.
        Builds are not taken back.
      </Text>
    </FormDialog>
  );
}
