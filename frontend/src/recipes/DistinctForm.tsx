import type { Editor } from "./form";

export const distinctEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
