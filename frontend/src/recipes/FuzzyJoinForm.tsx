import type { Editor } from "./form";

export const fuzzyJoinEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
