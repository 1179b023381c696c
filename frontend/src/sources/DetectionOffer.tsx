import { Checkbox, Text } from "@mantine/core";
import { useState } from "react";
import type { Item } from "../api/types";
import { DifferenceView } from "../schema/DifferenceView";
import { PropagatingDialog } from "../schema/editor/PropagatingDialog";
import type { SchemaUpdate } from "../schema/SchemaOffer";

interface UpdateProps {
  update: SchemaUpdate;
  updating: boolean;
  onChange: (updating: boolean) => void;
}

export function DetectedUpdate({ update, updating, onChange }: UpdateProps) {
  return (
    <>
      <DifferenceView difference={update.difference} />
      <Checkbox
        label="Update the schema"
        description={
          updating
            ? "Types and aliases that were set by hand are kept"
            : "Reading will fail where a file lacks a column, or a value does not fit"
        }
        checked={updating}
        onChange={(event) => onChange(event.target.checked)}
      />
    </>
  );
}

interface Props {
  item: Item;
  update: SchemaUpdate;
  busy: boolean;
  error: Error | null;
  onSave: (accepted: SchemaUpdate[]) => Promise<unknown>;
  onClose: () => void;
}

/** On saving settings under which a source's files have other columns. */
export function DetectionOffer({ update, onSave, ...props }: Props) {
  const [updating, setUpdating] = useState(true);
  return (
    <PropagatingDialog
      title="The schema changes"
      verb="Save"
      submit={updating ? "Update schema and save" : "Save without updating"}
      changes={updating}
      onSave={() => onSave(updating ? [update] : [])}
      {...props}
    >
      <Text>
        Detected with these settings, and compared with the columns of <b>{props.item.name}</b>:
      </Text>
      <DetectedUpdate {...{ update, updating }} onChange={setUpdating} />
    </PropagatingDialog>
  );
}
