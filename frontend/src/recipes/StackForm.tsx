import type { Editor } from "./form";

export const stackEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
