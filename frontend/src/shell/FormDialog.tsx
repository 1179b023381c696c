import { Button, Group, Modal, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { ErrorNotice } from "./Notice";
import { useFocusBack } from "./useFocusBack";

interface Props {
  title: string;
  submit: string;
  onSubmit: () => unknown;
  onClose: () => void;
  error?: Error | null;
  busy?: boolean;
  disabled?: boolean;
  danger?: boolean;
  size?: number;
  /** Stands at the left of the buttons. */
  aside?: ReactNode;
  /** For a dialog with nothing to type, so that Enter confirms it. */
  focusSubmit?: boolean;
  /** Escape does not close it, as that would lose what was typed. */
  dirty?: boolean;
  children: ReactNode;
}

export function FormDialog(props: Props) {
  const { busy, disabled, onClose } = props;
  useFocusBack();
  return (
    <Modal
      opened
      closeOnEscape={!props.dirty}
      title={props.title}
      onClose={onClose}
      size={props.size ?? 460}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          if (!busy && !disabled) props.onSubmit();
        }}
      >
        <Stack gap="sm">
          {props.children}
          <ErrorNotice error={props.error} />
          <Group gap="xs" wrap="nowrap" className="dialog-buttons">
            {props.aside}
            <Button variant="default" ml="auto" flex="none" onClick={onClose}>
              Cancel
            </Button>
            <Button
              type="submit"
              flex="none"
              color={props.danger ? "red" : undefined}
              loading={busy}
              // Not `disabled`, which would take the focus away while a check is under way.
              data-disabled={disabled || undefined}
              aria-disabled={disabled}
              autoFocus={props.focusSubmit}
              data-autofocus={props.focusSubmit || undefined}
            >
              {props.submit}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
