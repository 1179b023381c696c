import { Checkbox, Code, Input, SegmentedControl, Stack, Text, TextInput } from "@mantine/core";
import type { Schemas } from "../api/types";
import { FORMATS } from "../explore/download";
import { type Editor, type FormProps, VariableHint } from "./form";
import { type PaneProps, PreviewPane } from "./PreviewPane";
import { inputOf, usePreview } from "./preview";

type Settings = Schemas["ExportSettings"];

function ExportForm({ settings, onChange, tables, dimensions, errorAt }: FormProps<Settings>) {
  const set = (fields: Partial<Settings>) => onChange({ ...settings, ...fields });
  const sheets = settings.format === "xlsx" && tables.length > 1;
  const several = tables.length > 1 && !(sheets && settings.one_workbook);
  const [dimension] = dimensions;
  return (
    <Stack gap="sm">
      <Input.Wrapper label="Format" labelElement="div">
        <SegmentedControl
          aria-label="Format"
          fullWidth
          data={FORMATS.map(([value, label]) => ({ value, label }))}
          value={settings.format}
          onChange={(format) => set({ format: format as Settings["format"] })}
        />
      </Input.Wrapper>
      {sheets && (
        <Checkbox
          label="One workbook, with a sheet for each input"
          checked={settings.one_workbook}
          onChange={(event) => set({ one_workbook: event.target.checked })}
        />
      )}
      <TextInput
        label="File name"
        description={`${several ? "Each input's name and the extension are" : "The extension is"} added. Write reports/may for a subfolder`}
        placeholder={several ? "The inputs' names" : tables[0]?.name}
        value={settings.file_name}
        error={errorAt("file_name")}
        onChange={(event) => set({ file_name: event.target.value })}
      />
      <VariableHint>
        {dimension && (
          <>
            <Code>{`\${partition.${dimension.name}}`}</Code> is the partition that is being built.
          </>
        )}
      </VariableHint>
    </Stack>
  );
}

/** The files that it writes, above the rows of its first input. */
function ExportPreview({ pane, draft }: FormProps<Settings> & { pane: PaneProps }) {
  const files = pane.preview?.files ?? [];
  const rows = usePreview(inputOf(draft), files.length > 0);
  if (!files.length) return <PreviewPane {...pane} />;
  const banner = (
    <Text className="title-bar message" size="sm">
      Writes{" "}
      {files.map((path) => (
        <Code key={path} mr={6}>
          {path}
        </Code>
      ))}
      {draft.inputs.length > 1 && (
        <Text span inherit c="dimmed">
          The rows below are those of {draft.inputs[0]?.alias}.
        </Text>
      )}
    </Text>
  );
  return <PreviewPane {...pane} {...rows} banner={banner} />;
}

export const exportEditor: Editor<Settings> = {
  initial: () => ({ format: "csv", file_name: "", one_workbook: false }),
  Form: ExportForm,
  Preview: ExportPreview,
};
