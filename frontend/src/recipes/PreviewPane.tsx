import { Box, Group, Loader, Stack, Text } from "@mantine/core";
import { MousePointerClick, Rows3 } from "lucide-react";
import type { ReactNode } from "react";
import { Grid, type GridProps } from "../explore/Grid";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { Placeholder, Waiting } from "../shell/Placeholder";
import type { usePreview } from "./preview";

const ROWS = 100;

export interface PaneProps extends ReturnType<typeof usePreview> {
  lacksInputs: boolean;
  /** What is yet to be filled in. */
  lacking?: string;
  /** Chooses the output and the partition, where there are several. */
  picker: ReactNode;
}

interface Props extends PaneProps {
  /** Stands above the rows, to say which they are. */
  banner?: ReactNode;
  grid?: Pick<GridProps, "marked" | "sought" | "onMenu">;
  /** In place of the rows, and of any reason why there are none. */
  instead?: ReactNode;
}

export function PreviewPane(props: Props) {
  const { preview, error, stale, lacksInputs, lacking, picker, banner, grid, instead } = props;
  const problem = lacking ? { message: lacking } : (error ?? preview?.problem);
  const size = preview?.rows.length ?? 0;

  function content() {
    if (lacksInputs)
      return (
        <Placeholder
          icon={MousePointerClick}
          title="Choose what it reads"
          text="The preview follows the form as you fill it in."
        />
      );
    if (instead) return instead;
    if (problem) {
      // A field that is not filled in yet is no mistake.
      return (
        <Box p={18}>
          <Notice
            title="No preview"
            tone={/^(Choose|Enter|Name) | are known once /.test(problem.message) ? "info" : "error"}
          >
            {problem.message}
          </Notice>
        </Box>
      );
    }
    if (!preview) return <Waiting />;
    const text = preview.sampled
      ? "None in the sample. The whole input may still give some."
      : "With these settings, the output is empty.";
    // The grid stays, and keeps its place, while a half-typed condition matches nothing.
    return (
      <Box className="fill" pos="relative">
        <Grid
          columns={preview.columns}
          sample={preview.rows}
          total={size}
          rowData={preview.rows}
          suppressOverlays={["noRows"]}
          {...grid}
        />
        {!size && (
          <Box className="fill" pos="absolute" inset={0} style={{ pointerEvents: "none" }}>
            <Placeholder icon={Rows3} title="No rows" text={text} />
          </Box>
        )}
      </Box>
    );
  }

  return (
    <section className="fill" aria-label="Preview" aria-busy={stale}>
      <Group className="title-bar" gap="sm" h={42} py={0} wrap="nowrap">
        <h2 className="caption">Preview</h2>
        {preview && !problem && !instead && (
          <Text size="sm" c="dimmed" truncate>
            {size === ROWS ? `The first ${ROWS} rows` : count(size, "row")},{" "}
            {count(preview.columns.length, "column")}
            {preview.sampled && (
              <Text span inherit c="yellow" fw={550}>
                {" "}
                · A sample: it reads only the start of the first input
              </Text>
            )}
          </Text>
        )}
        <Group gap="sm" ml="auto" wrap="nowrap" flex="none">
          {stale && <Loader size={14} aria-label="Updating" />}
          {picker}
        </Group>
      </Group>
      {banner}
      <Stack gap={8} className="notices">
        {preview?.warnings.map((warning) => (
          <Notice key={warning} tone="warning">
            {warning}
          </Notice>
        ))}
        {preview?.findings
          .filter((each) => each.level === "warning")
          .map(({ field, message }) => (
            <Notice key={field + message} tone="warning">
              {message}
            </Notice>
          ))}
      </Stack>
      <div
        className="fill"
        style={stale ? { opacity: 0.45, transition: "opacity 0.15s 0.6s" } : undefined}
      >
        {content()}
      </div>
    </section>
  );
}
