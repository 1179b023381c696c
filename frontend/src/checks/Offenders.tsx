import { Paper, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { Grid } from "../explore/Grid";
import { count } from "../shell/format";

interface Props {
  offenders: Schemas["OffendingRows"];
  marked?: string[];
  height: number;
}

export function Offenders({ offenders: { columns, rows, total }, marked, height }: Props) {
  const all = count(total, "offending row");
  return (
    <Stack gap={4}>
      <Paper withBorder h={height} className="fill" flex="none" style={{ overflow: "hidden" }}>
        <Grid {...{ columns, marked }} sample={rows} total={rows.length} rowData={rows} />
      </Paper>
      <Text size="xs" c="dimmed">
        {rows.length < total ? `${rows.length} of ${all}` : all}
      </Text>
    </Stack>
  );
}
