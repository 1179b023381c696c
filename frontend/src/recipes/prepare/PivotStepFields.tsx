import { useEffect, useRef } from "react";
import { useGraph } from "../../flow/queries";
import { PivotFields } from "../PivotFields";
import { valuesOf } from "../preview";
import type { Fields } from "./fields";
import type { StepOf } from "./kind";

export function PivotStepFields({ fields }: { fields: Fields<StepOf<"pivot">> }) {
  const { key } = useGraph();
  const { value, onChange, columns, before } = fields.bound;
  // Values that are found after the card has closed would bring back the steps as they were then.
  const open = useRef(false);
  useEffect(() => {
    open.current = true;
    return () => {
      open.current = false;
    };
  }, []);
  return (
    <PivotFields
      {...{ value, columns }}
      onChange={(next) => open.current && onChange(next)}
      errorAt={fields.errorAt}
      findValues={(column) => valuesOf(key, before, column)}
    />
  );
}
