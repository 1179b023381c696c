/** Which rows around each row a window's aggregate takes. */
import { Input, Select, Text, TextInput } from "@mantine/core";
import { scalarText } from "../api/exact";
import type { Column, Scalar, Schemas } from "../api/types";
import { type ErrorAt, FieldRow, options } from "./form";

export type Frame = Schemas["WindowFrame"];

const TYPES: Record<Frame["type"], string> = {
  whole: "Whole window",
  running: "Running: up to this row",
  rows: "Moving: a number of rows",
  range: "Moving: a range of dates or numbers",
};
const UNITS: Frame["unit"][] = ["second", "minute", "hour", "day", "week", "month", "year"];

/** A whole number is stored as one. Anything else, such as a variable, stays as it was typed. */
export const asGiven = (text: string): Scalar =>
  /^-?[1-9]\d{0,14}$/.test(text) ? Number(text) : text;

export function Lead({ children }: { children: string }) {
  return (
    <Text size="sm" c="dimmed" w={38} pl={4} lh="36px" flex="none">
      {children}
    </Text>
  );
}

interface Props {
  value: Frame;
  onChange: (frame: Frame) => void;
  /** The window's first sort key. */
  sortedBy?: Column;
  /** At the frame itself. */
  error?: string;
  /** Below the frame's path. */
  errorAt: ErrorAt;
}

export function FrameFields({ value: frame, onChange, sortedBy, error, errorAt }: Props) {
  const moving = (type: string) => type === "rows" || type === "range";
  const dated = frame.type === "range" && /^(date|timestamp)/.test(sortedBy?.type ?? "");
  const problem = errorAt("preceding") ?? errorAt("following");
  const unbounded = frame.preceding === null && frame.following === 0;
  return (
    <>
      <FieldRow>
        <Lead>over</Lead>
        <Select
          aria-label="Frame"
          flex={1}
          data={options(TYPES)}
          value={frame.type}
          error={error}
          onChange={(next) => {
            const type = next as Frame["type"];
            const fresh = moving(type) && !moving(frame.type) && unbounded;
            onChange({ ...frame, type, preceding: fresh ? 2 : frame.preceding });
          }}
        />
      </FieldRow>
      {moving(frame.type) &&
        (["preceding", "following"] as const).map((side) => (
          <End key={side} {...{ side, frame, onChange, dated }} faulty={!!errorAt(side)} />
        ))}
      {problem && <Input.Error pl={44}>{problem}</Input.Error>}
    </>
  );
}

interface EndProps extends Pick<Props, "onChange"> {
  side: "preceding" | "following";
  frame: Frame;
  dated: boolean;
  faulty: boolean;
}

function End({ side, frame, onChange, dated, faulty }: EndProps) {
  const [lead, edge, usual, other] =
    side === "preceding"
      ? (["from", "the first row", "before", "after"] as const)
      : (["to", "the last row", "after", "before"] as const);
  const given = frame[side];
  const text = scalarText(given);
  const size = text.replace(/^-/, "");
  const at = given === null ? "edge" : given === 0 ? "here" : size === text ? usual : other;
  const distant = at === usual || at === other;
  const rows = frame.type === "rows" ? `${size === "1" ? "row" : "rows"} ` : "";
  function set(place: string | null, distance: string) {
    const signed = asGiven((place === other ? "-" : "") + distance);
    onChange({ ...frame, [side]: place === "edge" ? null : place === "here" ? 0 : signed });
  }
  return (
    <FieldRow>
      <Lead>{lead}</Lead>
      {distant && (
        <TextInput
          aria-label={`Distance ${lead}`}
          w={76}
          value={size}
          error={faulty}
          onChange={(event) => set(at, event.target.value.replace(/^-+/, ""))}
        />
      )}
      {distant && dated && (
        <Select
          aria-label="Unit"
          w={104}
          data={UNITS.map((value) => ({ value, label: `${value}s` }))}
          value={frame.unit}
          onChange={(unit) => onChange({ ...frame, unit: unit as Frame["unit"] })}
        />
      )}
      <Select
        aria-label={side === "preceding" ? "From" : "To"}
        flex={1}
        data={options({
          edge,
          before: `${rows}before this ${rows ? "one" : "row"}`,
          here: frame.type === "rows" ? "this row" : "this row and its ties",
          after: `${rows}after this ${rows ? "one" : "row"}`,
        })}
        value={at}
        onChange={(place) => set(place, distant ? size : "1")}
      />
    </FieldRow>
  );
}
