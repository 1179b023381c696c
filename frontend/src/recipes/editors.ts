import { filterEditor } from "./FilterForm";
import type { Editor } from "./form";
import { groupEditor } from "./GroupForm";
import { joinEditor } from "./JoinForm";
import type { RecipeType } from "./kinds";
import { sqlEditor } from "./SqlForm";
import { syncEditor } from "./SyncForm";

const EDITORS = {
  filter: filterEditor,
  group: groupEditor,
  join: joinEditor,
  sql: sqlEditor,
  sync: syncEditor,
} satisfies Record<RecipeType, unknown>;

/** The server stores settings in full, so a recipe's always have the shape that its form takes. */
export function editorFor(type: string) {
  return EDITORS[type as RecipeType] as unknown as Editor<Record<string, unknown>>;
}
