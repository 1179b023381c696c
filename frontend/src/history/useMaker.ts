import { useMe } from "../accounts/useMe";
import type { Schemas } from "../api/types";
import { editor } from "../shell/format";

/** Who made a change, to begin a sentence with. */
export function useMaker(change?: Schemas["PastChange"]): string {
  const me = useMe().data?.username;
  if (!change) return "Someone";
  if (change.job !== null) return `Job ${change.job}`;
  if (change.author === null || change.scenario !== null) {
    return editor(change).replace(/^./, (first) => first.toUpperCase());
  }
  return change.author === me ? "In another tab, you" : change.author;
}
