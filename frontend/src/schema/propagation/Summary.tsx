import { count, editor, when } from "../../shell/format";
import { Notice, type Tone } from "../../shell/Notice";
import { isAcceptable, type Standing, standingOf } from "./report";
import type { PartProps } from "./requests";

function verdict({ report, stops }: PartProps): [Tone, title: string, text: string] {
  const having = (...standings: Standing[]) =>
    stops.filter((stop) => standings.includes(standingOf(stop)));
  const [broken, updated] = [having("broken"), having("updated")];
  const begun = report.can_undo || report.jobs.length > 0;
  if (report.state === "running")
    return ["info", "Running", "It goes on by itself after each job, even if you leave this page."];
  if (broken[0]) {
    const subject = broken.length > 1 ? `${broken.length} recipes` : broken[0].name;
    const verb = begun || broken[0].isSource ? (broken.length > 1 ? "are" : "is") : "would be";
    const them = broken.length > 1 ? "them" : "it";
    const advice = report.renames.some((each) => !each.answer)
      ? `If a column was only renamed, saying so below may fix ${them}.`
      : `Fix ${them} below.`;
    const rest = stops.some((each) => !each.isSource && isAcceptable(each, report.options));
    return ["error", `${subject} ${verb} broken`, rest ? `${advice} The rest can go on.` : advice];
  }
  if (having("needs_update").length || stops.some((each) => isAcceptable(each, report.options))) {
    return begun
      ? ["info", "There is more to accept", "Continue, or accept the rest one by one."]
      : ["info", "Nothing is accepted yet", "This is what accepting would do."];
  }
  const waiting = having("needs_run", "blocked").length;
  if (waiting) {
    const why = report.options.rebuild_runtime
      ? "Include the skipped recipes again, or mark them as fine."
      : "Some columns are known only after a run. Allow that in the options, or mark the recipe as fine.";
    return ["warning", `${count(waiting, "recipe")} left`, why];
  }
  const skipped = having("skip").length;
  const facts = [
    updated.length
      ? `${count(updated.flatMap((each) => each.outputs).length, "schema")} updated`
      : "No schema had to change",
    ...(skipped ? [`${count(skipped, "recipe")} skipped`] : []),
  ].join(", ");
  if (report.built) return ["good", "Propagated and built", `${facts}.`];
  if (updated.length)
    return ["good", "Propagated", `${facts}. The data follows at the next build.`];
  return ["good", skipped ? "Nothing is left to accept" : "All schemas match", `${facts}.`];
}

export function Summary(props: PartProps) {
  const { message, edits } = props.report;
  const [tone, title, text] = verdict(props);
  return (
    <>
      <Notice {...{ tone, title }}>{text}</Notice>
      {message && <Notice tone="warning">{message}</Notice>}
      {edits.length > 0 && (
        <details className="other-edits">
          <summary>The Flow was edited meanwhile. The list allows for it.</summary>
          <ul>
            {edits.map(({ summary, author, scenario, at }, index) => (
              <li key={index} className="message">
                {summary}{" "}
                <span className="muted">
                  by {editor({ author, scenario })}, {when(at)}
                </span>
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
