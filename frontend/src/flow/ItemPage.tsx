import { Button } from "@mantine/core";
import { SearchX } from "lucide-react";
import { Activity, type ReactNode, useState } from "react";
import { Link } from "react-router";
import { ForEditors } from "../access/readOnly";
import type { Item } from "../api/types";
import { useLastChange } from "../history/queries";
import { TakeBackDialog } from "../history/TakeBackDialog";
import { useMaker } from "../history/useMaker";
import { Placeholder } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { GraphContext, useGraph } from "./queries";

interface Props {
  id: string;
  kind: Item["kind"];
  children: (item: Item) => ReactNode;
}

/** The page of an item that gets deleted is only hidden, so its drafts come back with the item. */
export function ItemPage({ id, kind, children }: Props) {
  const graph = useGraph();
  const exists = graph.items.get(id)?.kind === kind;
  const [last, setLast] = useState(graph);
  if (exists && last !== graph) setLast(graph);
  const item = last.items.get(id);
  const seen = item?.kind === kind ? item : undefined;
  return (
    <>
      {seen && (
        <GraphContext value={last}>
          <Activity mode={exists ? "visible" : "hidden"}>{children(seen)}</Activity>
        </GraphContext>
      )}
      {!exists && <Gone {...{ id, kind }} name={seen?.name} since={last.revision} />}
    </>
  );
}

function Gone({
  id,
  kind,
  name,
  since,
}: Omit<Props, "children"> & { name?: string; since: number }) {
  const { key, revision } = useGraph();
  const change = useLastChange([id], name ? since : revision);
  const maker = useMaker(change);
  const [reverting, setReverting] = useState(false);
  return (
    <Placeholder
      icon={SearchX}
      title={name ? `${maker} deleted ${name}` : `This ${kind} is not in the Flow`}
      text={
        name
          ? "If it is brought back while you stay here, this page returns with all that you entered."
          : "If it was deleted, Revert in History brings it back."
      }
    >
      <Button component={Link} to={paths.flow(key)} variant="default">
        Go to the Flow
      </Button>
      {change && (
        <ForEditors>
          <Button onClick={() => setReverting(true)}>Bring it back…</Button>
          {reverting && (
            <TakeBackDialog
              action="revert"
              change={change}
              base={revision}
              onClose={() => setReverting(false)}
            />
          )}
        </ForEditors>
      )}
    </Placeholder>
  );
}
