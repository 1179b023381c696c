import { Anchor, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { paths } from "../shell/paths";
import { useRetention, versionsRule } from "./retention";

/** Stands below a list of versions, and says how long they stay. */
export function RetentionNote({ item, mt }: { item: Item; mt?: string }) {
  const { key } = useGraph();
  const { data: rules } = useRetention();
  if (!rules) return null;
  const all = rules.version_days === null || (item.kind === "model" && rules.keep_models);
  const handmade = item.kind === "folder" ? "by hand or from a notebook" : "from a notebook";
  return (
    <Text size="sm" c="dimmed" mt={mt}>
      {all ? "All versions are kept." : versionsRule(rules)}
      {!all && rules.keep_handmade && item.kind !== "model" && ` Those made ${handmade} stay.`}{" "}
      <Anchor component={Link} to={paths.settings(key)} inherit underline="always">
        Retention settings
      </Anchor>
    </Text>
  );
}
