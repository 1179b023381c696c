import { Stack, TextInput } from "@mantine/core";
import { Database } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { EditDialog } from "../../actions/EditDialog";
import { addSource, type Place } from "../../actions/edits";
import { useConnections } from "../../administration/connections";
import { newId } from "../../flow/graph";
import { useGraph } from "../../flow/queries";
import { Placeholder } from "../../shell/Placeholder";
import { paths } from "../../shell/paths";
import { IMPORT_WIDTH, PreviewRows } from "../ImportPanes";
import { usePreview } from "../preview";
import { Warnings } from "../Questions";
import { DatabaseFields, ProbeField } from "./DatabaseFields";
import { lacking, NEW_SOURCE } from "./draft";

export function DatabaseDialog({ place, onClose }: { place?: Place; onClose: () => void }) {
  const graph = useGraph();
  const navigate = useNavigate();
  const [id] = useState(newId);
  const [draft, onChange] = useState(NEW_SOURCE);
  const [only, ...others] = useConnections().connections ?? [];
  const source = { ...draft, connection: draft.connection || (!others.length && only?.name) || "" };
  const [typed, setTyped] = useState<string | null>(null);
  const stem = source.table?.replace(/[^\p{L}\p{N}_ -]+/gu, "_").replace(/^[ -]+/, "");
  const suggested = stem?.slice(0, 90) || (source.query ? "query" : "");
  const name = typed ?? (suggested && graph.freeName(suggested));
  const taken = graph.shapes.some(
    (node) => node.id !== id && node.name.toLowerCase() === name.trim().toLowerCase(),
  );
  const lack = lacking(source);
  const previewing = usePreview(lack ? null : { source: { ...source, probe: null } });
  const { preview, error, stale } = previewing;
  return (
    <EditDialog
      title="From a database"
      size={IMPORT_WIDTH}
      submit={error ? "Add it anyway" : "Add dataset"}
      disabled={!!lack || !name.trim() || taken}
      dirty={source.query !== null || !!source.probe}
      edit={() => addSource(graph, id, name.trim(), source, place)}
      onSaved={() => navigate(paths.flow(graph.key, id), { replace: true })}
      onClose={onClose}
    >
      <div className="import">
        <Stack gap="xs" className="import-settings">
          <DatabaseFields {...{ source, onChange }} />
          <TextInput
            label="Name"
            value={name}
            error={taken && "Another node has this name."}
            onChange={(event) => setTyped(event.target.value)}
          />
          <ProbeField {...{ source, onChange }} />
        </Stack>
        <div className="import-outcome">
          <div className="import-questions">
            {preview && !stale && <Warnings doubts={preview} />}
          </div>
          <section className="import-rows" aria-label="Preview">
            {lack ? (
              <Placeholder icon={Database} title="Nothing to show yet" text={lack} />
            ) : (
              <PreviewRows previewing={previewing} />
            )}
          </section>
        </div>
      </div>
    </EditDialog>
  );
}
