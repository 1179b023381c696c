import { Group, Kbd, Modal, SimpleGrid, Stack, Text } from "@mantine/core";
import { useGraph } from "../flow/queries";
import { useFocusBack } from "../shell/useFocusBack";

const SHORTCUTS: Record<string, [string, string][]>[] = [
  {
    Everywhere: [
      ["Find a node, column or action", "Ctrl K"],
      ["This list", "?"],
    ],
    "In the Flow": [
      ["Find by name or column", "Ctrl F"],
      ["End a search or highlight", "Esc"],
      ["Paste at the pointer", "Ctrl V"],
      ["Undo", "Ctrl Z"],
      ["Redo", "Ctrl Shift Z"],
      ["Go to the next node", "Tab"],
      ["Select several: click or drag with", "Shift"],
    ],
  },
  {
    "With nodes selected": [
      ["Open", "Enter"],
      ["Build", "B"],
      ["Highlight upstream, downstream", "U D"],
      ["Copy", "Ctrl C"],
      ["Rename", "F2"],
      ["Delete", "Del"],
      ["Move", "← ↑ ↓ →"],
      ["Open the menu", "Shift F10"],
    ],
    "In a recipe": [["Save", "Ctrl S"]],
  },
];

const EDITING = /^(Paste|Undo|Redo|Build|Rename|Delete|Move|Save)/;

export function ShortcutsDialog({ onClose }: { onClose: () => void }) {
  useFocusBack();
  const { editable } = useGraph();
  const applying = (column: Record<string, [string, string][]>) =>
    Object.entries(column)
      .map(
        ([title, rows]) =>
          [title, rows.filter(([what]) => editable || !EDITING.test(what))] as const,
      )
      .filter(([, rows]) => rows.length);
  return (
    <Modal opened title="Keyboard shortcuts" size={720} onClose={onClose}>
      <SimpleGrid cols={2} spacing={40}>
        {SHORTCUTS.map((column, index) => (
          <Stack key={index} gap="lg">
            {applying(column).map(([title, rows]) => (
              <Stack key={title} component="section" gap={8}>
                <h3 className="caption">{title}</h3>
                {rows.map(([what, keys]) => (
                  <Group key={what} gap={4} wrap="nowrap">
                    <Text size="sm" mr="auto">
                      {what}
                    </Text>
                    {keys.split(" ").map((key) => (
                      <Kbd key={key}>{key}</Kbd>
                    ))}
                  </Group>
                ))}
              </Stack>
            ))}
          </Stack>
        ))}
      </SimpleGrid>
      <Text size="xs" c="dimmed" mt="md">
        On a Mac, ⌘ stands for Ctrl.
      </Text>
    </Modal>
  );
}
