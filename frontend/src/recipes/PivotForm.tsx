import { SegmentedControl, Text } from "@mantine/core";
import { useRef } from "react";
import type { Schemas } from "../api/types";
import { useGraph } from "../flow/queries";
import { type Editor, type FormProps, options } from "./form";
import { BLANK_PIVOT, PivotFields } from "./PivotFields";
import { inputOf, valuesOf } from "./preview";

type Settings = Schemas["PivotSettings"];

const MODES = options({ kept: "Keep a list of values", recomputed: "Find them on each run" });

function PivotForm({ settings, onChange, tables, errorAt, draft }: FormProps<Settings>) {
  const { key } = useGraph();
  const { recompute, column } = settings;
  // Trying the other mode must not cost a list that was arranged by hand.
  const listed = useRef(settings);
  if (!recompute) listed.current = settings;
  function setMode(mode: string) {
    const restored = mode === "kept" && listed.current.column === column;
    const values = restored ? listed.current.values : [];
    onChange({ ...settings, recompute: mode !== "kept", values });
  }
  return (
    <PivotFields
      value={settings}
      onChange={onChange}
      columns={tables[0]?.columns ?? []}
      errorAt={errorAt}
      findValues={(name) => valuesOf(key, inputOf(draft), name)}
      recomputed={recompute}
    >
      <SegmentedControl
        aria-label="Where the values come from"
        data={MODES}
        value={recompute ? "recomputed" : "kept"}
        onChange={setMode}
      />
      {recompute && (
        <Text size="xs" c="dimmed">
          The output's columns follow the data, so they are known only after a run, and recipes that
          read them may break.
        </Text>
      )}
    </PivotFields>
  );
}

export const pivotEditor: Editor<Settings> = {
  Form: PivotForm,
  initial: () => ({ ...BLANK_PIVOT, recompute: false }),
};
