import { Anchor } from "@mantine/core";
import { CircleAlert, Eye, MousePointerClick, Search } from "lucide-react";
import { useState } from "react";
import { ForEditors } from "../../access/readOnly";
import { ContextMenu, type MenuAt } from "../../actions/ActionMenu";
import type { Column } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { ColumnSelect, type FormProps } from "../form";
import { type PaneProps, PreviewPane } from "../PreviewPane";
import { columnMenu } from "./columnMenu";
import type { Settings } from "./kind";
import { type Stage, useStage } from "./stages";
import { stepEdits, useSteps } from "./store";

const MOST_IN_VIEW = 6;

export function StepsPreview({ pane, ...form }: FormProps<Settings> & { pane: PaneProps }) {
  const stage = useStage(form, pane);
  const { preview, error, stale, marked } = stage;
  const [menu, setMenu] = useState<MenuAt | null>(null);
  const [sought, setSought] = useState<{ name: string }>();
  const { steps } = form.settings;
  const { editable } = useGraph();

  function onMenu(column: Column, at: { x: number; y: number }) {
    const { columns = [], rows = [] } = preview ?? {};
    const position = columns.indexOf(column);
    const values = rows.flatMap((row) => row[position] ?? []);
    // The new step goes where the columns are as the grid has them, or is about to.
    const { previewed, faults } = useSteps.getState();
    const wanted = previewed === null ? steps.length : previewed + 1;
    const index = Math.min(steps.length, wanted, ...faults.map((each) => each.index));
    const place = { steps, index, columns, edits: stepEdits(form) };
    setMenu({ ...at, groups: columnMenu(column, values, place) });
  }

  const finder = preview && preview.columns.length > MOST_IN_VIEW && (
    <ColumnSelect
      key={sought?.name}
      aria-label="Go to a column"
      placeholder="Go to a column"
      size="xs"
      w={170}
      flex="none"
      leftSection={<Search size={13} />}
      selectFirstOptionOnChange
      columns={preview.columns}
      value={null}
      onChange={(name) => setSought({ name })}
    />
  );
  // Those of steps stand at their cards.
  const findings = preview?.findings.filter((each) => !each.field.startsWith("settings.steps."));
  return (
    <>
      <PreviewPane
        {...{ ...pane, error, stale }}
        lacking={stage.unsplit || stale ? undefined : pane.lacking}
        preview={preview && { ...preview, findings: findings ?? [] }}
        banner={preview && !preview.problem && <Banner {...stage} />}
        picker={
          <>
            {finder}
            {pane.picker}
          </>
        }
        grid={{ marked, sought, onMenu: editable ? onMenu : undefined }}
      />
      {menu && <ContextMenu {...menu} onClose={() => setMenu(null)} />}
    </>
  );
}

function Banner({ count, total, stop, after, marked, unsplit }: Stage) {
  if (stop) {
    const index = stop.index;
    const show = () => useSteps.setState({ open: index, focus: { index, form: true } });
    return (
      <div className="stage" data-level={stop.level} role="status">
        <CircleAlert size={15} />
        <span className="ellipsis">
          The rows before step {index + 1}, which{" "}
          {stop.level === "unfinished" ? "is not filled in yet" : "has an error"}.
        </span>
        <Anchor component="button" inherit onClick={show}>
          Go to the step
        </Anchor>
      </div>
    );
  }
  if (unsplit) {
    return (
      <div className="stage" data-level="unfinished" role="status">
        <CircleAlert size={15} />
        <span className="ellipsis" title={unsplit}>
          The rows cannot be split into partitions yet. {unsplit}
        </span>
      </div>
    );
  }
  if (after === undefined) {
    return (
      <div className="stage" role="status">
        <MousePointerClick size={15} />
        <span className="ellipsis">
          {total ? "The result of all steps." : "The input, as it is."}
          <ForEditors> Click a column's header to add a step.</ForEditors>
        </span>
      </div>
    );
  }
  return (
    <div className="stage" data-level="info" role="status">
      <Eye size={15} />
      <span className="ellipsis">
        The rows after step {count} of {total}.
        {marked.length > 0 &&
          ` It makes or changes the tinted column${marked.length > 1 ? "s" : ""}.`}
        {count < total && <ForEditors> A header's menu adds its step here.</ForEditors>}
      </span>
      {count < total && (
        <Anchor component="button" inherit onClick={() => useSteps.setState({ previewed: null })}>
          Show the result
        </Anchor>
      )}
    </div>
  );
}
