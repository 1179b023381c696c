import { Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useGraph } from "../flow/queries";
import { type ForeignStep, takeStep } from "../flow/undoing";
import { FormDialog } from "../shell/FormDialog";
import { when } from "../shell/format";
import { ChangeDetails } from "./ChangeDetails";
import { useChanges } from "./queries";

export function StepDialog({
  action,
  revision,
  summary,
  onClose,
}: ForeignStep & { onClose: () => void }) {
  const { key } = useGraph();
  const change = useChanges(revision, 1)?.find((each) => each.revision === revision);
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => takeStep(key, action, summary, revision),
    onSuccess: onClose,
  });
  const verb = action === "undo" ? "Undo" : "Redo";
  return (
    <FormDialog
      title={`${verb} “${summary}”?`}
      submit={`${verb} it`}
      size={620}
      busy={isPending}
      onSubmit={mutate}
      {...{ error, onClose }}
    >
      <Text>
        This change came from the command line{change && ` ${when(change.at)}`}, so it may be
        someone else's.
        {action === "undo" && " To keep it and take back an earlier one, use Revert in History."}
      </Text>
      {change && <ChangeDetails change={change} />}
    </FormDialog>
  );
}
