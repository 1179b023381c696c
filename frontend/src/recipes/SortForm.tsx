import type { Editor } from "./form";

export const sortEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
