import { Combobox, Group, Modal, Text, TextInput, useCombobox } from "@mantine/core";
import { Check, Search } from "lucide-react";
import { useEffect, useState } from "react";
import { useFocusBack } from "../shell/useFocusBack";
import { useCommands } from "./commands";

export const PALETTE_LABEL = "Find a node, column or action";

export function Palette({ onClose }: { onClose: () => void }) {
  const [search, setSearch] = useState("");
  const sections = useCommands(search);
  const store = useCombobox({ opened: true });
  const { selectFirstOption } = store;
  useFocusBack();
  useEffect(() => {
    const frame = requestAnimationFrame(selectFirstOption);
    selectFirstOption();
    return () => cancelAnimationFrame(frame);
  }, [search, selectFirstOption]);
  return (
    <Modal.Root opened onClose={onClose} size={600} radius="lg" yOffset={72}>
      <Modal.Overlay backgroundOpacity={0.28} />
      <Modal.Content aria-label="Command palette">
        <Combobox
          store={store}
          onOptionSubmit={(value) => {
            const [section, index] = value.split(" ").map(Number) as [number, number];
            onClose();
            sections[section]?.[1][index]?.run?.();
          }}
        >
          <Combobox.EventsTarget>
            <TextInput
              data-autofocus
              variant="unstyled"
              size="lg"
              aria-label={PALETTE_LABEL}
              placeholder={PALETTE_LABEL}
              leftSection={<Search size={17} />}
              style={{ borderBottom: "1px solid var(--line)" }}
              value={search}
              onChange={(event) => setSearch(event.target.value)}
              onKeyDown={(event) => event.key === "Escape" && onClose()}
            />
          </Combobox.EventsTarget>
          <Combobox.Options p={6} mah="min(440px, 65vh)" style={{ overflow: "auto" }}>
            {sections.map(([title, actions], section) => (
              <Combobox.Group key={title} label={title}>
                {actions.map(({ label, icon: Icon, disabled, checked, ...action }, index) => (
                  <Combobox.Option
                    key={index}
                    className="choice"
                    value={`${section} ${index}`}
                    disabled={!!disabled}
                  >
                    <Group gap={10} wrap="nowrap">
                      {Icon && <Icon size={16} style={{ flex: "none" }} />}
                      <Text inherit truncate flex="none" maw="70%">
                        {label}
                      </Text>
                      {checked && <Check size={14} aria-label="Chosen" />}
                      <Text size="xs" c="dimmed" ml="auto" truncate>
                        {disabled || action.value || action.hint || action.key}
                      </Text>
                    </Group>
                  </Combobox.Option>
                ))}
              </Combobox.Group>
            ))}
            {!sections.length && <Combobox.Empty py="lg">Nothing has such a name</Combobox.Empty>}
          </Combobox.Options>
        </Combobox>
      </Modal.Content>
    </Modal.Root>
  );
}
