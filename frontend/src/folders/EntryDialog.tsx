import { Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { FormDialog } from "../shell/FormDialog";
import { count } from "../shell/format";
import { type Entry, editFiles, nameOf } from "./files";

export interface Asked {
  verb: "Rename" | "Delete";
  entry: Entry;
}

interface Props extends Asked {
  item: Item;
  partitions?: string;
  onClose: () => void;
}

export function EntryDialog({ verb, entry, item, partitions, onClose }: Props) {
  const { key } = useGraph();
  const { path } = entry;
  const [to, setTo] = useState(path);
  const renaming = verb === "Rename";
  const edit = renaming ? { move: [{ path, to: to.trim() }] } : { remove: [path] };
  const { mutate, error, isPending, reset } = useMutation({
    mutationFn: () => editFiles(key, item, { partitions, ...edit }),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={`${verb} ${nameOf(path)}${renaming ? "" : "?"}`}
      submit={verb}
      danger={!renaming}
      focusSubmit={!renaming}
      busy={isPending}
      disabled={!to.trim()}
      error={renaming ? null : error}
      onSubmit={mutate}
      onClose={onClose}
    >
      {renaming ? (
        <TextInput
          label="Path"
          description="Put subfolders before the name to move it, as in 2024/may/report.pdf"
          data-autofocus
          value={to}
          error={error?.message}
          onFocus={({ target }) =>
            target.setSelectionRange(
              path.lastIndexOf("/") + 1,
              path.replace(/(?<=[^/])\.[^./]*$/, "").length,
            )
          }
          onChange={(event) => {
            reset();
            setTo(event.target.value);
          }}
        />
      ) : (
        <Text size="sm">
          {entry.kind === "subfolder" && `It holds ${count(entry.files, "file")}. `}
          What reads {item.name} turns outdated. To get it back, restore the version before, under
          Versions.
        </Text>
      )}
    </FormDialog>
  );
}
