import type { Editor } from "../form";

export const prepareEditor: Editor<object> = { Form: () => null, initial: () => ({}) };
