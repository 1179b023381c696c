import type { Editor } from "./form";

export const topNEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
