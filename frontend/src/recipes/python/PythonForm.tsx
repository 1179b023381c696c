import type { Editor } from "../form";

export const pythonEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
