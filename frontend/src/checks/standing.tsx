/** How a dataset stands with its data checks, wherever that is shown. */
import { Anchor, Group } from "@mantine/core";
import {
  type LucideIcon,
  Shield,
  ShieldAlert,
  ShieldCheck,
  ShieldQuestionMark,
  ShieldX,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Item, Schemas } from "../api/types";
import { useGraph, useStatuses } from "../flow/queries";
import { count } from "../shell/format";
import { paths } from "../shell/paths";

export type Standing = Schemas["DataCheckStanding"];

export const LOOKS: Record<Standing["state"], { icon: LucideIcon; color: string }> = {
  misfit: { icon: ShieldX, color: "bad" },
  error: { icon: ShieldX, color: "bad" },
  warning: { icon: ShieldAlert, color: "warn" },
  unchecked: { icon: ShieldQuestionMark, color: "source" },
  passed: { icon: ShieldCheck, color: "good" },
  no_data: { icon: Shield, color: "source" },
};

export function failures({ errors, warnings }: Pick<Standing, "errors" | "warnings">): string {
  return [errors && count(errors, "error"), warnings && count(warnings, "warning")]
    .filter(Boolean)
    .join(", ");
}

export function standingText(standing: Standing): string {
  const texts: Partial<Record<Standing["state"], string>> = {
    misfit: "one does not fit",
    unchecked: "not run on this data",
    passed: "current data passes",
    no_data: "no data yet",
  };
  return `Data checks: ${texts[standing.state] ?? failures(standing)}`;
}

export function Verdict({ state, children }: { state: Standing["state"]; children: ReactNode }) {
  const { icon: Icon, color } = LOOKS[state];
  return (
    <Group component="span" gap={6} wrap="nowrap" style={{ whiteSpace: "nowrap" }}>
      <Icon size={16} color={`var(--${color})`} style={{ flex: "none" }} />
      {children}
    </Group>
  );
}

/** The side panel's. */
export function StandingLine({ item }: { item: Item }) {
  const { key } = useGraph();
  const standing = useStatuses()?.[item.id]?.data_checks;
  if (!standing) return null;
  return (
    <Verdict state={standing.state}>
      <Anchor component={Link} to={paths.dataset(key, item.id, "checks")} size="sm">
        {standingText(standing)}
      </Anchor>
    </Verdict>
  );
}

export const runPath = (key: string, item: string, run: number, position?: number) =>
  paths.dataset(key, item, "checks", { run: `${run}`, check: position?.toString() });

/** From a job to what a check found. */
export function FailureLink({
  link,
  children,
}: {
  link?: Schemas["DataCheckLink"] | null;
  children: ReactNode;
}) {
  const { key, items } = useGraph();
  if (!link || !items.has(link.item)) return null;
  const to = runPath(key, link.item, link.run, link.position);
  return (
    <Anchor component={Link} to={to} inherit underline="always" display="block" w="fit-content">
      {children}
    </Anchor>
  );
}
