import { count } from "../../shell/format";
import { Notice } from "../../shell/Notice";
import type { Report } from "./findings";
import type { Options } from "./useCheck";

/** Says what was checked, so that a clean result promises no more than that. */
export function Outcome({ report, options }: { report: Report; options: Options }) {
  const { errors, findings, datasets, recipes, sampled, kept } = report;
  const notes = findings.length - errors;
  const checked = [
    recipes > 0 && count(recipes, "recipe"),
    datasets > 0 && `the data of ${count(datasets, "dataset")}`,
  ].filter(Boolean);
  if (!checked.length && !findings.length) {
    return (
      <Notice tone="plain" title="Nothing was checked">
        {options.data && options.recipes
          ? "There is no data and no recipe to check here yet."
          : "Turn on one of the first two options below."}
      </Notice>
    );
  }
  const title = errors ? count(errors, "problem") : "No problems";
  return (
    <Notice
      tone={errors ? "warning" : "good"}
      title={notes ? `${title}, and ${count(notes, "note")}` : title}
    >
      {checked.length > 0 && `Checked ${checked.join(" and ")}.`}
      {kept > 0 && ` Reused ${count(kept, "earlier result")}.`}
      {sampled > 0 &&
        ` Of ${count(sampled, "large source")}, only headers and first rows were read. The slow checks read the rest.`}
    </Notice>
  );
}
