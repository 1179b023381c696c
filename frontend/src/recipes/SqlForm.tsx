import { Code } from "@mantine/core";
import type { Schemas } from "../api/types";
import { CodeField } from "./CodeField";
import { type Editor, type FormProps, Section, type Table, VariableHint } from "./form";
import { quoted, useFunctions, useSqlLanguage } from "./sqlLanguage";

type Settings = Schemas["SqlSettings"];

function SqlForm(props: FormProps<Settings>) {
  const { settings, onChange, tables, dimensions, problem, errorAt } = props;
  const partitioned = dimensions.length > 0 || tables.some((table) => table.partitioned);
  const lines = settings.query.split("\n").length;
  const targets = dimensions.map((each) => `partition.${each.name}`);
  const columns = tables.flatMap((table) => table.columns);
  const language = useSqlLanguage(tables, columns, useFunctions());

  return (
    <Section title="Query">
      <CodeField
        label="Query"
        height={
          partitioned
            ? `clamp(150px, ${lines * 21 + 40}px, 100vh - 440px)`
            : "max(200px, 100vh - 440px)"
        }
        value={settings.query}
        onChange={(query) => onChange({ query })}
        language={language}
        error={errorAt("query")}
        line={problem?.line}
      />
      <VariableHint>
        One query in DuckDB's dialect, where each input is a table. Tab completes a name.
        {targets[0] && (
          <>
            {" "}
            <Code>{`'\${${targets[0]}}'`}</Code> is the partition that is being built.
          </>
        )}
      </VariableHint>
    </Section>
  );
}

function initial([first]: Table[]): Settings {
  return { query: first ? `select *\nfrom ${quoted(first.name)}\n` : "select 1 as one\n" };
}

export const sqlEditor: Editor<Settings> = {
  Form: SqlForm,
  initial,
  withInputs: (settings, tables, _, former) =>
    settings.query === initial(former).query ? initial(tables) : settings,
  wide: true,
};
