import { Text } from "@mantine/core";
import type { Editor } from "./form";

export const syncEditor: Editor<object> = {
  initial: () => ({}),
  Form: () => (
    <Text size="sm" c="dimmed">
      A sync copies its input as it is. The copy stays the same until it is built again, whatever
      happens to the input.
    </Text>
  ),
};
