import { Paper, Table } from "@mantine/core";
import { Columns3 } from "lucide-react";
import type { ReactNode } from "react";
import type { Item } from "../api/types";
import { Placeholder } from "../shell/Placeholder";

export function Listing({ head, body }: { head: string[]; body: ReactNode[][] }) {
  return (
    <Paper withBorder radius="lg" style={{ overflow: "hidden" }}>
      <Table
        data={{ head, body }}
        verticalSpacing={9}
        horizontalSpacing="md"
        classNames={{ th: "caption", td: "message" }}
      />
    </Paper>
  );
}

export function SchemaTab({ item }: { item: Item }) {
  if (!item.schema) {
    const text = item.source
      ? "It takes one once its files can be read."
      : "It takes one from its recipe, once that works.";
    return <Placeholder icon={Columns3} title="No schema yet" text={text} />;
  }
  const body = item.schema.map((column, index) => [
    index + 1,
    column.name,
    column.type,
    [
      column.description,
      column.optional && "May be absent from a file.",
      column.aliases.length > 0 && `Also read as ${column.aliases.join(", ")}.`,
    ]
      .filter(Boolean)
      .join(" "),
  ]);
  return <Listing head={["#", "Column", "Type", "Notes"]} body={body} />;
}
