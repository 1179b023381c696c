import { Button, Text } from "@mantine/core";
import { type ComponentProps, useState } from "react";
import { useNavigate } from "react-router";
import type { Item } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { FormDialog } from "../../shell/FormDialog";
import { count } from "../../shell/format";
import { paths } from "../../shell/paths";
import { SAVED } from "../../shell/UnsavedGuard";

/** Opens the propagation tool at a dataset that has just been saved. Null if nothing reads it. */
export function usePropagate(item: Item) {
  const graph = useGraph();
  const navigate = useNavigate();
  if (!graph.readersOf(item.id).length) return null;
  return () => navigate(paths.tool(graph.key, "propagate", { from: item.id }), { state: SAVED });
}

interface Props extends Omit<ComponentProps<typeof FormDialog>, "onSubmit" | "submit" | "aside"> {
  item: Item;
  verb: string;
  /** The button where there is nothing to propagate. By default the verb. */
  submit?: string;
  /** Whether saving changes the dataset's schema. */
  changes: boolean;
  /** Gives nothing if the edit was refused. */
  onSave: () => Promise<unknown>;
}

/** Confirms an edit of a dataset, and offers to take its new schema downstream. */
export function PropagatingDialog({ item, verb, changes, onSave, children, ...props }: Props) {
  const readers = useGraph().readersOf(item.id);
  const propagate = usePropagate(item);
  const offered = changes && propagate;
  const [only, setOnly] = useState(false);

  async function save(propagating: boolean) {
    setOnly(!!offered && !propagating);
    if (!(await onSave())) return;
    props.onClose();
    if (propagating) propagate?.();
  }

  return (
    <FormDialog
      size={560}
      focusSubmit
      {...props}
      busy={props.busy && !only}
      disabled={props.disabled || props.busy}
      submit={offered ? `${verb} and propagate` : (props.submit ?? verb)}
      onSubmit={() => save(!!offered)}
      aside={
        offered && (
          <Button variant="subtle" px={8} disabled={props.busy} onClick={() => save(false)}>
            {verb} only
          </Button>
        )
      }
    >
      {children}
      {offered && (
        <Text size="sm" c="dimmed">
          It is read by {readers.length > 1 ? count(readers.length, "recipe") : readers[0]?.name}.
          Propagating shows the effect downstream, for you to accept.
        </Text>
      )}
    </FormDialog>
  );
}
