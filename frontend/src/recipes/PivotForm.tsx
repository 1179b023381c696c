import type { Editor } from "./form";

export const pivotEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
