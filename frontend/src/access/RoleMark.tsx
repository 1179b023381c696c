import { Badge, Tooltip } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { Eye } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Role } from "../api/types";
import { VIEW_ONLY } from "./reasons";
import { ROLES } from "./roles";

/** Marks a project that cannot be edited, and tells of a role that changes while it is open. */
export function RoleMark({ role }: { role: Role }) {
  const told = useRef(role);
  useEffect(() => {
    if (told.current === role) return;
    told.current = role;
    const { hint } = ROLES[role];
    notifications.show({ title: `Your role is now ${role}`, message: hint, autoClose: 10_000 });
  }, [role]);
  if (role !== "viewer") return null;
  return (
    <Tooltip label={VIEW_ONLY} events={{ hover: true, focus: true, touch: true }}>
      <Badge
        variant="default"
        size="lg"
        tt="none"
        fw={550}
        lts={0}
        flex="none"
        tabIndex={0}
        leftSection={<Eye size={14} />}
      >
        View only
      </Badge>
    </Tooltip>
  );
}
