import type { Editor } from "./form";

export const windowEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
