import type { Editor } from "./form";

export const splitEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
