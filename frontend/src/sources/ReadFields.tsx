import { Checkbox, NumberInput, Select, SimpleGrid, TextInput } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../api/types";
import type { FilesDraft, ReadSettings } from "./preview";

const CHOICES = {
  separator: [
    "Separator",
    { ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space" },
  ],
  encoding: [
    "Encoding",
    {
      "utf-8": "UTF-8",
      "utf-16": "UTF-16",
      cp1252: "Windows-1252",
      cp1250: "Windows-1250",
      cp1251: "Windows-1251",
      shift_jis: "Shift JIS",
      gb18030: "GB 18030",
    },
  ],
  date_order: ["Date order", { dmy: "Day first", mdy: "Month first" }],
  decimal_mark: ["Decimal mark", { ".": "Point", ",": "Comma" }],
  totals_row: ["Totals row", { drop: "Drop, if there is one", keep: "Keep" }],
} satisfies Record<string, [string, Record<string, string>]>;

/** For a workbook that cannot be read, and so does not tell its sheets. */
const namesWorkbook = (source: FilesDraft) =>
  (source.type === "files" ? [source.path] : (source.files ?? []).map((file) => file.name)).some(
    (name) => /\.xls\w?$/i.test(name),
  );

interface Props {
  source: FilesDraft;
  /** Nothing while the files are being read, or cannot be. */
  detection?: Schemas["SourcePreview"];
  error: Error | null;
  size?: "xs";
  onChange: (settings: ReadSettings) => void;
}

/** What was detected, and the way to override it. Only what bears on the files' format is shown. */
export function ReadFields({ source, detection, error, size, onChange }: Props) {
  const [last, remember] = useState(detection);
  if (detection && detection !== last) remember(detection);
  const { found = {}, sheets = [] } = last ?? {};
  const formats = found.format?.split(", ") ?? ["csv"];
  const delimited = formats.some((each) => each.startsWith("csv"));
  const encoded = formats.some((each) => /^(csv|json)/.test(each));
  const tabular = formats.some((each) => !/^(parquet|json)/.test(each));
  const textual = formats.some((each) => !each.startsWith("parquet"));

  function select(field: keyof ReadSettings, label: string, known: Record<string, string>) {
    const value = source[field] as string | null | undefined;
    const options = new Map(Object.entries(known));
    if (value && !options.has(value)) options.set(value, value);
    const detected = !value && found[field];
    const automatic = detected ? `Detect (${options.get(detected) ?? detected})` : "Detect";
    // No setting is empty, while a sheet can have any other name.
    const data = [["", field === "totals_row" ? "Ask if there is one" : automatic], ...options];
    return (
      <Select
        {...{ label, size }}
        data={data.map(([value, label]) => ({ value: `=${value}`, label: label as string }))}
        value={`=${value ?? ""}`}
        onChange={(next) => onChange({ [field]: next?.slice(1) || null })}
      />
    );
  }
  const choice = (field: keyof typeof CHOICES) =>
    select(field, CHOICES[field][0], CHOICES[field][1]);

  return (
    <>
      {sheets.length > 0
        ? select("sheet", "Sheet", Object.fromEntries(sheets.map((name) => [name, name])))
        : (source.sheet || (error && namesWorkbook(source))) && (
            <TextInput
              label="Sheet"
              size={size}
              placeholder="The first with data"
              value={source.sheet ?? ""}
              onChange={(event) => onChange({ sheet: event.target.value || null })}
            />
          )}
      {textual && (
        <SimpleGrid cols={2} spacing={size ?? "sm"}>
          {delimited && choice("separator")}
          {encoded && choice("encoding")}
          {choice("date_order")}
          {choice("decimal_mark")}
          {tabular && (
            <>
              <NumberInput
                label="Header row"
                size={size}
                placeholder={found.header_row ? `Detect (${found.header_row})` : "Detect"}
                min={1}
                allowDecimal={false}
                allowNegative={false}
                value={source.header_row ?? ""}
                onChange={(row) => onChange({ header_row: Number(row) || null })}
              />
              {choice("totals_row")}
              <NumberInput
                label="Skip footer rows"
                size={size}
                allowDecimal={false}
                allowNegative={false}
                value={source.skip_footer ?? 0}
                onChange={(rows) => onChange({ skip_footer: Number(rows) })}
              />
            </>
          )}
        </SimpleGrid>
      )}
      {textual && (
        <Checkbox
          label="Detect the columns' types"
          description="Otherwise all are text"
          size={size}
          checked={source.infer_types ?? true}
          onChange={(event) => onChange({ infer_types: event.target.checked })}
        />
      )}
    </>
  );
}
