import { Radio, Stack, Text } from "@mantine/core";
import { useState } from "react";
import type { Item, Schemas } from "../api/types";
import { update, useSave } from "../flow/editing";
import { useGraph, useStatuses } from "../flow/queries";
import { PropagatingDialog } from "../schema/editor/PropagatingDialog";
import { repartitioning } from "../settings/repartitioning";
import { useTrial } from "../settings/trial";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { DetectedUpdate } from "./DetectionOffer";
import { isSeries, listFiles } from "./fileNames";
import { IMPORT_WIDTH, ImportPanes } from "./ImportPanes";
import { isSame, type Mend, MissingColumns, mended } from "./MissingColumns";
import { type FilesDraft, type ReadSettings, usePreview } from "./preview";
import { usePatternOffer } from "./usePatternOffer";
import { arrived, useUploads } from "./useUploads";

interface Props {
  item: Item;
  files: File[];
  onClose: () => void;
}

/** New files for an uploaded dataset: beside the present ones, or in place of some or all. */
export function FilesDialog({ item: picked, files, onClose }: Props) {
  const graph = useGraph();
  // Files that someone else has added since are among the present ones.
  const latest = graph.items.get(picked.id);
  const item = latest?.source?.type === "upload" ? latest : picked;
  const rows = useStatuses()?.[item.id]?.rows;
  const saving = useSave();
  const uploads = useUploads(files);
  const present = item.source as Schemas["UploadSource"];
  const names = files.map((file) => file.name);
  const twice = present.files.filter((file) => names.includes(file.name));
  const others = present.files.filter((file) => !names.includes(file.name));
  const grows = present.pattern || others.length > 1 || isSeries([...others, ...files]);
  const [how, setHow] = useState(
    !others.length ? "replace" : twice.length ? "namesakes" : grows ? "add" : "replace",
  );
  const [settings, setSettings] = useState<ReadSettings>({});
  const [mends, setMends] = useState<Mend[]>([]);
  const [updating, setUpdating] = useState(true);

  const stored = arrived(uploads);
  const kept = how === "add" ? present.files : how === "namesakes" ? others : [];
  const chosen = { ...present, files: [...kept, ...(stored ?? [])] };
  const offer = usePatternOffer(
    stored && !item.partitioning && chosen.files.length > 1 ? chosen : null,
  );
  const located = offer.source ?? chosen;
  const source = { ...located, ...settings } as FilesDraft;
  const { trial, stale } = useTrial(
    stored && present.pattern
      ? { item: item.id, source: located, partitioning: item.partitioning }
      : null,
  );
  const strays = names.filter((name) => trial?.unmatched.includes(name));
  const lacking = offer.error || (trial?.total === 0 && "No file matches the pattern.");
  const columns = item.schema && mends.length ? mended(item.schema, mends) : undefined;
  const previewing = usePreview(
    stored && offer.settled && !stale && !lacking
      ? { source, item: item.id, partitioning: offer.partitioning, columns, rows_from: names }
      : null,
  );
  const { preview, complete } = previewing;
  const split = offer.partitioning && repartitioning(graph, item, offer.partitioning);
  const change = preview?.update;
  const schema = change && updating ? change.columns : columns;
  const summaries: Record<string, string> = {
    add: `Add ${listFiles(files)} to`,
    namesakes: `Replace ${listFiles(twice)} in`,
    replace: "Replace the files of",
  };

  function mend(next: Mend) {
    const again = (each: Mend) => isSame(each.missing, next.missing);
    setMends(mends.some(again) ? mends.map((e) => (again(e) ? next : e)) : [...mends, next]);
  }

  const notices = (
    <>
      {how === "add" && !twice.length && (
        <Notice tone="info">
          These rows are added to {typeof rows === "number" ? `the ${count(rows, "row")}` : "those"}{" "}
          of {listFiles(present.files)}.
        </Notice>
      )}
      {how === "add" && twice.length > 0 && (
        <Notice tone="warning">
          It has {listFiles(twice)} already. The rows of the old and the new will both count.
        </Notice>
      )}
      {strays.length > 0 && (
        <Notice tone="warning" title={`Not matched by the pattern ${present.pattern}`}>
          {strays.join(", ")} would be left out. Rename {strays.length > 1 ? "them" : "it"}, or
          change the pattern in the dataset's settings.
        </Notice>
      )}
      {split?.notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      <MissingColumns missing={preview?.missing ?? []} mends={mends} onMend={mend} />
    </>
  );
  const outcome = preview && !preview.sampled && (
    <Stack gap="xs" component="section" aria-label="Schema">
      <Text className="caption" mt={4}>
        Schema
      </Text>
      {change ? (
        <DetectedUpdate update={change} updating={updating} onChange={setUpdating} />
      ) : (
        <Text size="sm" c="dimmed">
          The columns stay the same.
        </Text>
      )}
    </Stack>
  );
  return (
    <PropagatingDialog
      title={`${listFiles(files)} for ${item.name}`}
      size={IMPORT_WIDTH}
      verb={how === "add" ? "Add" : "Replace"}
      changes={!!change && updating}
      disabled={!complete}
      error={saving.error}
      busy={saving.busy}
      {...{ item, onClose }}
      onSave={() =>
        saving.save({
          summary: `${summaries[how]} ${item.name}`,
          operations: [
            update(item.id, {
              source,
              ...(schema && { schema }),
              ...(split && { partitioning: offer.partitioning }),
            }),
            ...(split?.operations ?? []),
          ],
        })
      }
    >
      <ImportPanes
        {...{ source, previewing, uploads, lacking, notices, outcome }}
        onChange={(fields) => setSettings({ ...settings, ...fields })}
      >
        <Radio.Group aria-label="What to do with the files" value={how} onChange={setHow}>
          <Stack gap="xs">
            {twice.length > 0 && others.length > 0 && (
              <Radio
                value="namesakes"
                label={`Replace only ${listFiles(twice)}`}
                description="It has that name already. Its other files stay"
              />
            )}
            <Radio
              value="add"
              label="Add to its files"
              description="The dataset gets the rows of all of them"
            />
            <Radio
              value="replace"
              label="Replace its files"
              description={`In place of ${listFiles(present.files)}`}
            />
          </Stack>
        </Radio.Group>
        {offer.fields}
      </ImportPanes>
    </PropagatingDialog>
  );
}
