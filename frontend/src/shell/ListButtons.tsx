import { ActionIcon, Button } from "@mantine/core";
import { Plus, X } from "lucide-react";

interface Props {
  label: string;
  onClick: () => void;
}

export function AddButton({ label, onClick }: Props) {
  const icon = <Plus size={14} />;
  return (
    <Button
      variant="subtle"
      size="compact-sm"
      w="fit-content"
      flex="none"
      leftSection={icon}
      onClick={onClick}
    >
      {label}
    </Button>
  );
}

export function RemoveButton({ label, onClick }: Props) {
  return (
    <ActionIcon variant="subtle" color="gray" h={36} aria-label={label} onClick={onClick}>
      <X size={15} />
    </ActionIcon>
  );
}
