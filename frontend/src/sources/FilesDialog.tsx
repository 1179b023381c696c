import { Progress, Radio, SimpleGrid, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { upload } from "../api/client";
import type { Item, Schemas } from "../api/types";
import { update, useSave } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { PropagatingDialog } from "../schema/editor/PropagatingDialog";
import { accepting } from "../schema/SchemaOffer";
import { repartitioning } from "../settings/repartitioning";
import { useTrial } from "../settings/trial";
import { Notice } from "../shell/Notice";
import { DetectedUpdate } from "./DetectionOffer";
import { useDetection } from "./detection";
import { usePatternOffer } from "./usePatternOffer";

/** New files for an uploaded dataset: in place of the present ones, or beside them. */
export function FilesDialog({
  item,
  files,
  onClose,
}: {
  item: Item;
  files: File[];
  onClose: () => void;
}) {
  const graph = useGraph();
  const { key } = graph;
  const saving = useSave();
  const present = item.source as Schemas["UploadSource"];
  const [how, setHow] = useState(present.pattern ? "add" : "replace");
  const [percent, setPercent] = useState(0);
  const [updating, setUpdating] = useState(true);
  const uploads = useQuery({
    queryKey: ["uploads", useId()],
    queryFn: async () => {
      const stored = [];
      for (const [index, file] of files.entries()) {
        stored.push(
          await upload(key, file, (part) => setPercent((100 * index + part) / files.length)),
        );
      }
      return stored;
    },
    staleTime: Infinity,
    gcTime: 0,
  });
  const chosen = uploads.data && {
    ...present,
    files: [...(how === "add" ? present.files : []), ...uploads.data],
  };
  const offer = usePatternOffer(
    !item.partitioning && chosen && chosen.files.length > 1 ? chosen : null,
  );
  const source = offer.source ?? chosen;
  const { trial, stale } = useTrial(
    source && present.pattern ? { item: item.id, source, partitioning: item.partitioning } : null,
  );
  const strays = files.map((file) => file.name).filter((name) => trial?.unmatched.includes(name));
  const readable = source && offer.settled && !stale && trial?.total !== 0;
  const { detection, error } = useDetection(readable ? source : null, item.id, offer.partitioning);
  const split = offer.partitioning && repartitioning(graph, item, offer.partitioning);
  const change = detection?.update;
  const names = (list: { name: string }[]) => list.map((file) => file.name).join(", ");
  const twice =
    how === "add" && files.find((file) => present.files.some((old) => old.name === file.name));
  return (
    <PropagatingDialog
      title={`${names(files)} for ${item.name}`}
      size={offer.fields ? 980 : 540}
      verb={how === "add" ? "Add" : "Replace"}
      changes={!!change && updating}
      disabled={!detection && !error}
      error={saving.error ?? uploads.error ?? error}
      busy={saving.busy}
      {...{ item, onClose }}
      onSave={() =>
        saving.save({
          summary: `${how === "add" ? "Add files to" : "Replace the files of"} ${item.name}`,
          operations: [
            update(item.id, { source, ...(split && { partitioning: offer.partitioning }) }),
            ...(split?.operations ?? []),
            ...accepting(change && updating ? [change] : []),
          ],
        })
      }
    >
      <SimpleGrid cols={offer.fields ? 2 : 1} spacing="xl">
        <Stack gap="sm">
          <Radio.Group aria-label="What to do with the files" value={how} onChange={setHow}>
            <Stack gap="xs">
              <Radio
                value="replace"
                label="Replace its files"
                description={`In place of ${names(present.files)}`}
              />
              <Radio
                value="add"
                label="Add to its files"
                description="The dataset gets the rows of all of them"
              />
            </Stack>
          </Radio.Group>
          {twice && (
            <Notice tone="warning">
              It has a file named {twice.name} already. The rows of both will count.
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
          {(!source || readable) && !detection && !error && !uploads.error && (
            <Progress value={percent} animated aria-label="Progress" />
          )}
          {detection?.warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {warning}
            </Notice>
          ))}
          {detection && !change && <Text c="dimmed">The columns stay the same.</Text>}
          {change && <DetectedUpdate update={change} updating={updating} onChange={setUpdating} />}
        </Stack>
        {offer.fields}
      </SimpleGrid>
    </PropagatingDialog>
  );
}
