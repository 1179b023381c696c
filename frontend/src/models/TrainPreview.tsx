import { Stack, Text } from "@mantine/core";
import { GraduationCap } from "lucide-react";
import type { FormProps } from "../recipes/form";
import { type PaneProps, PreviewPane } from "../recipes/PreviewPane";
import { Placeholder } from "../shell/Placeholder";
import { Handling, Warnings } from "./Handling";
import type { TrainSettings } from "./training";
import { TASKS } from "./words";

export function TrainPreview({ settings, pane }: FormProps<TrainSettings> & { pane: PaneProps }) {
  const { preview, error, lacking } = pane;
  const outline = !error && !lacking && !preview?.problem && preview?.training;
  const instead = !settings.target ? (
    <Placeholder
      icon={GraduationCap}
      title="Choose the column to predict"
      text="The model learns it from the other columns. The other settings can stay as they are."
    />
  ) : (
    outline && (
      <Stack p={18} gap="md" style={{ overflow: "auto" }}>
        <Text className="message">
          {TASKS[outline.task]} of <b>{outline.target.name}</b>. This is what it would learn from.
        </Text>
        <Warnings warnings={outline.warnings.filter((each) => !preview.warnings.includes(each))} />
        <Handling outline={outline} />
      </Stack>
    )
  );
  return <PreviewPane {...pane} instead={instead} />;
}
