import { Paper, Table } from "@mantine/core";
import type { ReactNode } from "react";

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
