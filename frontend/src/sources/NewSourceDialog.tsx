import { TextInput } from "@mantine/core";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { addSource, type Place } from "../actions/edits";
import { ApiError } from "../api/client";
import { useSave } from "../flow/editing";
import { newId } from "../flow/graph";
import { useGraph } from "../flow/queries";
import { FormDialog } from "../shell/FormDialog";
import { IMPORT_WIDTH, ImportPanes } from "./ImportPanes";
import { type FilesDraft, type ReadSettings, usePreview } from "./preview";
import { usePatternOffer } from "./usePatternOffer";
import type { Sending } from "./useUploads";

interface Props {
  title: string;
  /** Where the files are. Until they have arrived or are named, it has none. */
  files: FilesDraft;
  uploads?: Sending[];
  suggestedName: string;
  place?: Place;
  aside?: ReactNode;
  onAdded: (id: string) => void;
  onClose: () => void;
  /** The fields above the name. */
  children?: ReactNode;
}

export function NewSourceDialog(props: Props) {
  const { files, uploads, place } = props;
  const graph = useGraph();
  const saving = useSave();
  const [id] = useState(newId);
  const [settings, setSettings] = useState<ReadSettings>({});
  const [typed, setTyped] = useState<string | null>(null);
  const name = typed ?? (props.suggestedName && graph.freeName(props.suggestedName));
  const taken = graph.shapes.some(
    (node) => node.id !== id && node.name.toLowerCase() === name.trim().toLowerCase(),
  );

  const located = files.type === "files" ? !!files.path : !!files.files?.length;
  const offer = usePatternOffer(located && uploads?.length !== 1 ? files : null);
  const { partitioning, settled } = offer;
  const source = { ...(offer.source ?? files), ...settings } as FilesDraft;
  const previewing = usePreview(located && settled ? { source, partitioning } : null);
  const { preview, error, complete } = previewing;

  // Enter may come before the files are read. It holds, unless they bring something new to see.
  const [agreed, setAgreed] = useState<{ warnings: number; unreadable: boolean } | null>(null);
  const proceed = useEffectEvent(async () => {
    setAgreed(null);
    const news = (preview?.warnings.length ?? 0) > (agreed?.warnings ?? 0);
    if (news || (error && !agreed?.unreadable)) return;
    const edit = addSource(graph, id, name.trim(), source, place, partitioning);
    if (await saving.save(edit)) props.onAdded(id);
  });
  useEffect(() => {
    if (agreed && complete) proceed();
  }, [agreed, complete]);

  const refused = error instanceof ApiError && error.code === "refused";
  const hopeless =
    refused || !!offer.error || (uploads ? uploads.some((each) => each.error) : !located);
  if (agreed && (hopeless || !name.trim() || taken)) setAgreed(null);
  return (
    <FormDialog
      title={props.title}
      size={IMPORT_WIDTH}
      submit={error && !refused ? "Add it anyway" : "Add dataset"}
      focusSubmit={!!uploads}
      disabled={hopeless || !name.trim() || taken}
      busy={!!agreed || saving.busy}
      error={saving.error}
      aside={props.aside}
      onSubmit={() => setAgreed({ warnings: preview?.warnings.length ?? 0, unreadable: !!error })}
      onClose={props.onClose}
    >
      <ImportPanes
        {...{ source, previewing, uploads }}
        lacking={offer.error || (!located && "Enter a path, and its first rows appear here.")}
        onChange={(fields) => setSettings({ ...settings, ...fields })}
      >
        {props.children}
        <TextInput
          label="Name"
          value={name}
          error={taken && "Another node has this name."}
          onChange={(event) => setTyped(event.target.value)}
        />
        {offer.fields}
      </ImportPanes>
    </FormDialog>
  );
}
