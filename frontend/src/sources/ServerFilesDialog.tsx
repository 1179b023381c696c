import { useState } from "react";
import { useNavigate } from "react-router";
import type { Place } from "../actions/edits";
import { useGraph } from "../flow/queries";
import { paths } from "../shell/paths";
import { nameFromFile } from "./fileNames";
import { NewSourceDialog } from "./NewSourceDialog";
import { PathFields } from "./PathFields";

export function ServerFilesDialog({ place, onClose }: { place?: Place; onClose: () => void }) {
  const { key } = useGraph();
  const navigate = useNavigate();
  const [where, setWhere] = useState({ path: "", marker: null as string | null });
  const last = where.path.split("/").findLast((part) => part && !part.includes("*"));
  return (
    <NewSourceDialog
      title="Files on the server"
      files={{ type: "files", ...where }}
      suggestedName={last ? nameFromFile(last) : ""}
      onAdded={(id) => {
        onClose();
        navigate(paths.flow(key, id), { replace: true });
      }}
      {...{ place, onClose }}
    >
      <PathFields value={where} onChange={setWhere} />
    </NewSourceDialog>
  );
}
