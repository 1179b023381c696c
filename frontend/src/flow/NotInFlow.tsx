import { Button } from "@mantine/core";
import { SearchX } from "lucide-react";
import { Link } from "react-router";
import type { Item } from "../api/types";
import { Placeholder } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { useGraph } from "./queries";

/** For the page of an item that is gone. */
export function NotInFlow({ kind }: { kind: Item["kind"] }) {
  return (
    <Placeholder
      icon={SearchX}
      title={`This ${kind} is not in the Flow`}
      text="If it was deleted, Undo in the Flow brings it back."
    >
      <Button component={Link} to={paths.flow(useGraph().key)} variant="default">
        Go to the Flow
      </Button>
    </Placeholder>
  );
}
