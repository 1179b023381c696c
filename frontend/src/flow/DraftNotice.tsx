import { Button, Group } from "@mantine/core";
import { useLastChange } from "../history/queries";
import { useMaker } from "../history/useMaker";
import { Notice } from "../shell/Notice";
import { paths } from "../shell/paths";
import { useGraph } from "./queries";
import type { Standing } from "./useDraft";

interface Props {
  standing: Standing;
  onDiscard: () => void;
  onSave: () => void;
}

const SMALL = { size: "compact-sm", variant: "default", flex: "none" };

/** Says that what is being edited has changed under the draft, and lets the user choose. */
export function DraftNotice({ standing, onDiscard, onSave }: Props) {
  const { key, editable, revision } = useGraph();
  const { nodes, since, dirty, overtaken, conflict, overrule } = standing;
  const maker = useMaker(useLastChange(nodes, overtaken ? since : revision));
  if (!(editable ? overtaken || conflict : dirty)) return null;
  const [title, text] = !editable
    ? ["You are a viewer now", "What you entered is still here, but cannot be saved."]
    : conflict
      ? [conflict.message, "What you entered is still here. Choose which version stays."]
      : [
          `${maker} changed this while you were editing`,
          "What you entered is still here. Saving asks before it overwrites anything.",
        ];
  return (
    <Notice tone={conflict ? "error" : "warning"} title={title}>
      <Group gap="xs">
        <span style={{ flex: 1 }}>{text}</span>
        {editable && (
          <Button {...SMALL} component="a" href={paths.history(key)} target="_blank">
            See their change
          </Button>
        )}
        <Button {...SMALL} onClick={onDiscard}>
          {editable ? "Discard mine, load theirs" : "Discard it"}
        </Button>
        {editable && conflict && (
          <Button
            {...SMALL}
            c="var(--bad)"
            onClick={() => {
              overrule();
              onSave();
            }}
          >
            Overwrite theirs
          </Button>
        )}
      </Group>
    </Notice>
  );
}
