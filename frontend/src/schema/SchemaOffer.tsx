import { Button, Text } from "@mantine/core";
import { Fragment } from "react";
import type { Operation, Schemas } from "../api/types";
import { update } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { FormDialog } from "../shell/FormDialog";
import { DifferenceView } from "./DifferenceView";

export type SchemaUpdate = Schemas["SchemaUpdate"];

export const accepting = (updates: SchemaUpdate[]): Operation[] =>
  updates.map(({ item, columns }) => update(item, { schema: columns }));

interface Props {
  updates: SchemaUpdate[];
  onSave: (accepted: SchemaUpdate[]) => void;
  onClose: () => void;
}

/** A declared schema never changes without being asked. */
export function SchemaOffer({ updates, onSave, onClose }: Props) {
  const graph = useGraph();
  return (
    <FormDialog
      title="The schema changes"
      size={560}
      submit="Update schema and save"
      focusSubmit
      onSubmit={() => onSave(updates)}
      onClose={onClose}
      aside={
        <Button variant="subtle" px={8} onClick={() => onSave([])}>
          Save without updating
        </Button>
      }
    >
      {updates.map(({ item, difference }) => (
        <Fragment key={item}>
          <Text>
            Compared with the present columns of <b>{graph.nameOf(item)}</b>:
          </Text>
          <DifferenceView difference={difference} />
        </Fragment>
      ))}
      <Text size="sm" c="dimmed">
        Updating deletes no data. Without it, a build stops wherever the columns do not match.
        {updates.some(
          ({ item, difference }) => graph.parents.has(item) && difference.retyped.length,
        ) && " Stored values that do not fit a new type cannot be read until the next build."}
      </Text>
    </FormDialog>
  );
}
