import { Text } from "@mantine/core";
import { useBeforeUnload, useBlocker } from "react-router";
import { FormDialog } from "./FormDialog";

/** Pass this as a navigation's state when it follows a save, which the guard may not have seen. */
export const SAVED = "saved";

export function UnsavedGuard({ dirty }: { dirty: boolean }) {
  const blocker = useBlocker(({ nextLocation, historyAction }) => {
    return dirty && (historyAction === "POP" || nextLocation.state !== SAVED);
  });
  useBeforeUnload((event) => dirty && event.preventDefault());
  if (blocker.state !== "blocked") return null;
  return (
    <FormDialog
      title="Leave without saving?"
      submit="Discard changes"
      danger
      onSubmit={blocker.proceed}
      onClose={blocker.reset}
    >
      <Text>Your changes on this page are not saved.</Text>
    </FormDialog>
  );
}
