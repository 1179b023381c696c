import { ActionIcon, Button, Group, Tooltip } from "@mantine/core";
import { Panel, useReactFlow, useViewportStore } from "@xyflow/react";
import { ChevronDown, type LucideIcon, Maximize, Minus, Plus, Redo2, Undo2 } from "lucide-react";
import { ForEditors } from "../access/readOnly";
import { ActionMenu } from "../actions/ActionMenu";
import { useActions } from "../actions/actions";
import { useGraph } from "../flow/queries";
import { stepHistory } from "../flow/undoing";
import type { Fit } from "./useFit";

function IconButton(props: {
  icon: LucideIcon;
  label: string;
  hint?: string;
  off?: boolean;
  run: () => void;
}) {
  return (
    <Tooltip label={props.hint ?? props.label}>
      <ActionIcon
        variant="default"
        size={36}
        aria-label={props.label}
        disabled={props.off}
        onClick={props.run}
      >
        <props.icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

export function Toolbar({ selection }: { selection: string[] }) {
  const { key, snapshot } = useGraph();
  const actions = useActions();
  const plus = <Plus size={15} />;
  return (
    <div className="toolbar">
      <Group gap={8}>
        <ActionMenu groups={[actions.newDataset()]}>
          <Button variant="default" leftSection={plus}>
            Dataset
          </Button>
        </ActionMenu>
        <ActionMenu groups={[actions.newRecipe(selection)]}>
          <Button variant="default" leftSection={plus}>
            Recipe
          </Button>
        </ActionMenu>
        <ForEditors>
          <ActionIcon.Group>
            <IconButton
              icon={Undo2}
              label="Undo"
              hint={snapshot.undo ? `Undo: ${snapshot.undo}` : "Nothing to undo"}
              off={!snapshot.undo}
              run={() => stepHistory(key, "undo")}
            />
            <IconButton
              icon={Redo2}
              label="Redo"
              hint={snapshot.redo ? `Redo: ${snapshot.redo}` : "Nothing to redo"}
              off={!snapshot.redo}
              run={() => stepHistory(key, "redo")}
            />
          </ActionIcon.Group>
        </ForEditors>
        <ActionMenu groups={[actions.wholeFlow()]}>
          <Button variant="default" rightSection={<ChevronDown size={15} />}>
            Flow actions
          </Button>
        </ActionMenu>
      </Group>
    </div>
  );
}

export function ZoomControls({ fit }: { fit: Fit }) {
  const { zoomIn, zoomOut } = useReactFlow();
  const zoom = useViewportStore((store) => store.transform[2]);
  const smooth = { duration: 150 };
  return (
    <Panel position="bottom-left">
      <ActionIcon.Group>
        <IconButton icon={Minus} label="Zoom out" run={() => zoomOut(smooth)} />
        <ActionIcon.GroupSection variant="default" size={36} miw={54} px={0} fz="sm">
          {zoom < 0.005 ? "<1" : Math.round(zoom * 100)}%
        </ActionIcon.GroupSection>
        <IconButton icon={Plus} label="Zoom in" run={() => zoomIn(smooth)} />
        <IconButton icon={Maximize} label="Fit the Flow" run={() => fit(smooth)} />
      </ActionIcon.Group>
    </Panel>
  );
}
