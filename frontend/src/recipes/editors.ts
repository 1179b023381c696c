import { evaluateEditor, scoreEditor } from "../models/ScoreForm";
import { trainEditor } from "../models/TrainForm";
import { distinctEditor } from "./DistinctForm";
import { exportEditor } from "./ExportForm";
import { filterEditor } from "./FilterForm";
import { fuzzyJoinEditor } from "./FuzzyJoinForm";
import type { Editor } from "./form";
import { groupEditor } from "./GroupForm";
import { joinEditor } from "./JoinForm";
import type { RecipeType } from "./kinds";
import { pivotEditor } from "./PivotForm";
import { prepareEditor } from "./prepare/PrepareForm";
import { pythonEditor } from "./python/PythonForm";
import { sortEditor } from "./SortForm";
import { splitEditor } from "./SplitForm";
import { sqlEditor } from "./SqlForm";
import { stackEditor } from "./StackForm";
import { syncEditor } from "./SyncForm";
import { topNEditor } from "./TopNForm";
import { windowEditor } from "./WindowForm";
import { writeTableEditor } from "./WriteTableForm";

const EDITORS = {
  distinct: distinctEditor,
  evaluate: evaluateEditor,
  export: exportEditor,
  filter: filterEditor,
  fuzzy_join: fuzzyJoinEditor,
  group: groupEditor,
  join: joinEditor,
  pivot: pivotEditor,
  prepare: prepareEditor,
  python: pythonEditor,
  score: scoreEditor,
  sort: sortEditor,
  split: splitEditor,
  sql: sqlEditor,
  stack: stackEditor,
  sync: syncEditor,
  top_n: topNEditor,
  train: trainEditor,
  window: windowEditor,
  write_table: writeTableEditor,
} satisfies Record<RecipeType, unknown>;

/** The server stores settings in full, so a recipe's always have the shape that its form takes. */
export function editorFor(type: string) {
  return EDITORS[type as RecipeType] as unknown as Editor<Record<string, unknown>>;
}
