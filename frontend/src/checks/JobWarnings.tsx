import type { Job } from "../api/types";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { FailureLink } from "./standing";

const MOST_LINKED = 3;

/** The data checks that warned in a job, with a link for each dataset. */
export function JobWarnings({ job }: { job: Job }) {
  const graph = useGraph();
  const all = job.activities.flatMap((each) => each.data_checks);
  // The link of the job's failure leads to the warnings of the same run.
  const failed = new Set(all.filter((each) => each.level === "error").map((each) => each.run));
  const warned = all.filter((each) => !failed.has(each.run));
  // All readers of a source tell of the same run.
  const total = new Set(warned.map(({ run, position }) => `${run} ${position}`)).size;
  const links = [...new Map(warned.map((each) => [each.item, each])).values()];
  if (!total) return null;
  return (
    <Notice tone="warning" title={`${count(total, "warning")} from data checks`}>
      {links.slice(0, MOST_LINKED).map((link) => (
        <FailureLink key={link.item} link={link}>
          See what they found in {graph.nameOf(link.item)}
        </FailureLink>
      ))}
      {links.length > MOST_LINKED && `And in ${count(links.length - MOST_LINKED, "other")}.`}
    </Notice>
  );
}
