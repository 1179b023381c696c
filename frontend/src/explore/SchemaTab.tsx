import { Button, Group, Text } from "@mantine/core";
import { Columns3, Pencil } from "lucide-react";
import { Link } from "react-router";
import { ForEditors } from "../access/readOnly";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { TraceButton } from "../schema/lineage/entry";
import { count } from "../shell/format";
import { Placeholder } from "../shell/Placeholder";
import { paths } from "../shell/paths";
import { Listing } from "./tables";

export function SchemaTab({ item }: { item: Item }) {
  const { key } = useGraph();
  const edit = (
    <ForEditors>
      <Button
        component={Link}
        to={paths.schemaEditor(key, item.id)}
        variant="default"
        leftSection={<Pencil size={14} />}
      >
        Edit the schema
      </Button>
    </ForEditors>
  );
  if (!item.schema) {
    const text = item.source
      ? "It takes one once its files can be read."
      : "It takes one from its recipe, once that works.";
    return (
      <Placeholder icon={Columns3} title="No schema yet" text={text}>
        {edit}
      </Placeholder>
    );
  }
  const body = item.schema.map((column, index) => [
    index + 1,
    column.name,
    column.type,
    [
      column.description,
      column.keep_type && "Type set by hand.",
      column.optional && "May be absent from a file.",
      column.aliases.length > 0 && `Also read as ${column.aliases.join(", ")}.`,
    ]
      .filter(Boolean)
      .join(" "),
    <TraceButton key="trace" item={item} column={column.name} />,
  ]);
  return (
    <>
      <Group justify="space-between" mb="md">
        <Text c="dimmed">{count(item.schema.length, "column")}</Text>
        {edit}
      </Group>
      <Listing head={["#", "Column", "Type", "Notes", "Lineage"]} body={body} />
    </>
  );
}
