import { DATE_FORMATS, FORMAT_HELP, guessFormat } from "../dateFormats";
import { DATES, DATES_AND_TIMES, itsOutput, type Kinds, TEXT } from "../kind";
import { code, into, name, say, value } from "../words";

const UNITS = {
  year: "Years",
  quarter: "Quarters",
  month: "Months",
  week: "Weeks",
  day: "Days",
  hour: "Hours",
  minute: "Minutes",
  second: "Seconds",
};
const PARTS = {
  year: "Year",
  quarter: "Quarter",
  month: "Month",
  month_name: "Month name",
  iso_year: "ISO year",
  week: "ISO week",
  day: "Day",
  day_of_year: "Day of year",
  weekday: "Weekday",
  weekday_name: "Weekday name",
  hour: "Hour",
  minute: "Minute",
  second: "Second",
};
const SAME = "The same column";
const FORMAT = { code: true, offers: DATE_FORMATS, example: "Choose or type a format" };

export const DATE_STEPS = {
  parse_date: {
    label: "Parse dates",
    hint: "Read text such as 31/12/2024 as dates or times",
    also: "convert timestamp",
    takes: TEXT,
    initial: { column: "", formats: [""], to: "date", on_misfit: "fail", output: "" },
    forColumn: ({ name }, values) => {
      const format = guessFormat(values) ?? "";
      return { column: name, formats: [format], to: format.includes("%M") ? "timestamp" : "date" };
    },
    summary: ({ column, formats: [format = ""], to, output }) =>
      say`Read ${name(column)} as ${to === "date" ? "dates" : "times"} like ${DATE_FORMATS.get(format) ?? code(format)}${into(output)}`,
    form: (f, { formats }) => [
      f.column("column"),
      f.texts(
        "formats",
        {
          label: formats.length > 1 ? "Formats: the first that fits counts" : "Format",
          noun: "format",
        },
        () => FORMAT,
      ),
      f.note(FORMAT_HELP),
      [
        f.choice("to", "New type", {
          date: "Date",
          timestamp: "Timestamp",
          timestamptz: "Timestamp with zone",
          time: "Time",
        }),
        f.output("output", SAME),
      ],
      f.onMisfit(),
    ],
    changes: itsOutput,
  },
  date_parts: {
    label: "Take dates apart",
    hint: "A column each for the year, month, weekday and so on",
    also: "extract parts components",
    takes: DATES_AND_TIMES,
    initial: { column: "", parts: ["year", "month", "day"], prefix: "" },
    forColumn: ({ name, type }) => ({
      column: name,
      ...(type === "time" && { parts: ["hour", "minute"] }),
    }),
    summary: ({ column, parts }) =>
      say`Take the ${parts.join(", ").replaceAll("_", " ") || "…"} of ${name(column)}`,
    form: (f, { column }) => [
      f.column("column"),
      f.choices("parts", "Parts", PARTS),
      f.text("prefix", "Start their names with", { blank: `${column || "column"}_` }),
    ],
  },
  truncate_date: {
    label: "Truncate dates",
    hint: "Go back to the start of the year, month, week or day",
    also: "round floor",
    takes: DATES,
    initial: { column: "", unit: "month", output: "" },
    summary: (step) => say`Truncate ${name(step.column)} to the ${step.unit}${into(step.output)}`,
    form: (f, { unit }) => [
      f.column("column"),
      [f.choice("unit", "To whole", UNITS), f.output("output", SAME)],
      unit === "week" && f.note("A week begins on Monday."),
    ],
    changes: itsOutput,
  },
  format_date: {
    label: "Format dates",
    hint: "Write dates as text, such as 31 Dec 2024",
    takes: DATES_AND_TIMES,
    initial: { column: "", format: "", output: "" },
    summary: ({ column, format, output }) =>
      say`Write ${name(column)} like ${DATE_FORMATS.get(format) ?? code(format)}${into(output)}`,
    form: (f) => [
      f.column("column"),
      f.text("format", "Format", { ...FORMAT, description: FORMAT_HELP }),
      f.output("output", SAME),
    ],
    changes: itsOutput,
  },
  date_difference: {
    label: "Date difference",
    hint: "Count the whole days, months or years between two dates",
    also: "age duration elapsed subtract",
    takes: DATES,
    initial: {
      start: "",
      until: "column",
      end: "",
      end_value: null,
      unit: "day",
      output: "difference",
    },
    forColumn: ({ name }) => ({ start: name }),
    summary: ({ start, until, end, end_value, unit }) =>
      say`Count the ${unit}s from ${name(start)} to ${until === "column" ? name(end) : value(end_value)}`,
    form: (f, { until }) => [
      f.column("start", "From"),
      [
        f.choice("until", "Until", { column: "Another column", value: "A fixed date" }),
        until === "column"
          ? f.column("end", "That column")
          : f.given("end_value", "That date", { example: "2024-12-31" }),
      ],
      [f.choice("unit", "In", UNITS), f.output("output")],
    ],
    changes: itsOutput,
  },
} satisfies Partial<Kinds>;
