import type { ReactNode } from "react";
import { useGraph } from "../flow/queries";
import { Notice } from "../shell/Notice";
import { Editable } from "./readOnly";
import { NO_PYTHON } from "./reasons";

/** Around an editor of Python, which only some accounts may write. */
export function PythonCode({ children }: { children: ReactNode }) {
  const { editable, snapshot } = useGraph();
  const locked = !snapshot.writes_python;
  return (
    <>
      {editable && locked && (
        <Notice tone="plain" title="You can run this code, but not change it">
          {NO_PYTHON}, since that runs on the server. An administrator can allow it.
        </Notice>
      )}
      <Editable locked={locked}>{children}</Editable>
    </>
  );
}
