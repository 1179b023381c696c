import { useGraph } from "../../flow/queries";
import { PivotFields } from "../PivotFields";
import { valuesOf } from "../preview";
import type { Fields } from "./fields";
import type { StepOf } from "./kind";

export function PivotStepFields({ fields }: { fields: Fields<StepOf<"pivot">> }) {
  const { key } = useGraph();
  const { value, onChange, columns, before } = fields.bound;
  return (
    <PivotFields
      {...{ value, onChange, columns }}
      errorAt={fields.errorAt}
      findValues={(column) => valuesOf(key, before, column)}
    />
  );
}
