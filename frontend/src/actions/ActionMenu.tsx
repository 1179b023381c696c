import { type FloatingPosition, Group, Menu, Portal, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Check, ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useEffect } from "react";
import type { Action } from "./actions";

// The canvas keeps mouse presses to itself, but lets pointer events through.
const OUTSIDE = ["pointerdown"];

function Entry({ action }: { action: Action }) {
  const { label, icon: Icon, checked, disabled, hint, children } = action;
  const leftSection = Icon ? (
    <Icon size={16} />
  ) : (
    checked !== undefined && <Check size={16} opacity={+checked} />
  );
  const aside = (text?: ReactNode) => (
    <Group gap={2} ml="md" fz="xs" c="dimmed" wrap="nowrap">
      {text}
      {children && !disabled && <ChevronRight size={14} />}
    </Group>
  );
  if (children && !disabled) {
    return (
      <Menu.Sub floatingStrategy="fixed" shadow="lg">
        <Menu.Sub.Target>
          <Menu.Sub.Item leftSection={leftSection} rightSection={aside(action.value)}>
            {label}
          </Menu.Sub.Item>
        </Menu.Sub.Target>
        <Menu.Sub.Dropdown miw={170} maw={440} mah="94vh" style={{ overflow: "auto" }}>
          <Entries groups={[children]} />
        </Menu.Sub.Dropdown>
      </Menu.Sub>
    );
  }
  return (
    <Menu.Item
      leftSection={leftSection}
      rightSection={aside(hint ? undefined : disabled || action.key || action.value)}
      disabled={!!disabled}
      // All types of recipe fit a window of 720 pixels.
      py={action.family && 3}
      onClick={action.run}
    >
      {label}
      {hint && (
        <Text size="xs" c="dimmed">
          {disabled || hint}
        </Text>
      )}
    </Menu.Item>
  );
}

function AskingEntry({
  action,
  obstacle,
}: { action: Action } & Required<Pick<Action, "obstacle">>) {
  const { data } = useQuery({ ...obstacle, gcTime: 0 });
  return <Entry action={{ ...action, disabled: data ?? action.disabled }} />;
}

function Entries({ groups }: { groups: Action[][] }) {
  return groups.map((group, index) => (
    <Fragment key={index}>
      {index > 0 && <Menu.Divider />}
      {group.map((action, at) => (
        <Fragment key={at}>
          {at > 0 && action.family !== group[at - 1]?.family && <Menu.Divider />}
          {action.obstacle ? (
            <AskingEntry action={action} obstacle={action.obstacle} />
          ) : (
            <Entry action={action} />
          )}
        </Fragment>
      ))}
    </Fragment>
  ));
}

interface Props {
  groups: Action[][];
  position?: FloatingPosition;
  /** The button that opens it. */
  children: ReactNode;
}

/** With nothing to offer, its button is left out too. */
export function ActionMenu({ groups, position = "bottom-start", children }: Props) {
  if (!groups.some((group) => group.length)) return null;
  return (
    <Menu position={position} clickOutsideEvents={OUTSIDE} transitionProps={{ duration: 0 }}>
      <Menu.Target>{children}</Menu.Target>
      <Menu.Dropdown miw={200}>
        <Entries groups={groups} />
      </Menu.Dropdown>
    </Menu>
  );
}

export interface MenuAt {
  x: number;
  y: number;
  groups: Action[][];
}

export function ContextMenu({ x, y, groups, onClose }: MenuAt & { onClose: () => void }) {
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    return () => opener?.focus({ preventScroll: true });
  }, []);
  return (
    <Portal>
      <Menu
        opened
        onClose={onClose}
        position="right-start"
        offset={2}
        middlewares={{ flip: { crossAxis: false }, shift: { padding: 8, limiter: undefined } }}
        clickOutsideEvents={OUTSIDE}
        transitionProps={{ duration: 0 }}
      >
        <Menu.Target>
          <div aria-hidden style={{ position: "fixed", left: x, top: y }} />
        </Menu.Target>
        <Menu.Dropdown
          miw={260}
          aria-label="Actions"
          onContextMenu={(event) => event.preventDefault()}
        >
          <Entries groups={groups} />
        </Menu.Dropdown>
      </Menu>
    </Portal>
  );
}
