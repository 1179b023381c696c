/** Choosing what runs a recipe's query, and showing the choice. */
import { Badge, Select, Stack } from "@mantine/core";
import { Zap } from "lucide-react";
import type { Recipe } from "../api/types";
import { useGraph } from "../flow/queries";
import { Notice } from "../shell/Notice";
import { Section } from "./form";

type Engine = NonNullable<Recipe["engine"]>;

const LABELS: Record<Engine, string> = { duckdb: "DuckDB", spark: "Spark" };
const WITHOUT_QUERY = ["python", "export", "train", "score", "evaluate", "write_table"];
const INHERITED = "project";

export const hasQuery = (type: string) => !WITHOUT_QUERY.includes(type);

function useChoices() {
  const missing = useGraph().snapshot.spark_missing;
  return Object.entries(LABELS).map(([value, label]) => ({
    value,
    label: value === "spark" && missing ? `${label} (not set up here)` : label,
  }));
}

function Missing({ engine }: { engine: Engine }) {
  const missing = useGraph().snapshot.spark_missing;
  return engine === "spark" && missing && <Notice tone="warning">{missing}</Notice>;
}

export function RecipeEngine({
  value,
  error,
  onChange,
}: {
  value: Engine | null;
  error?: string;
  onChange: (engine: Engine | null) => void;
}) {
  const usual = useGraph().settings.engine;
  const engine = value ?? usual;
  const choices = useChoices();
  return (
    <Section title="Engine">
      <Select
        aria-label="Engine"
        description={
          engine === "spark" && "Spark keeps no row order. The preview still comes from DuckDB."
        }
        inputWrapperOrder={["input", "description", "error"]}
        data={[{ value: INHERITED, label: `As the project: ${LABELS[usual]}` }, ...choices]}
        value={value ?? INHERITED}
        error={error}
        onChange={(chosen) => chosen && onChange(chosen === INHERITED ? null : (chosen as Engine))}
      />
      <Missing engine={engine} />
    </Section>
  );
}

export function ProjectEngine({
  value,
  onChange,
}: {
  value: Engine;
  onChange: (engine: Engine) => void;
}) {
  return (
    <Stack gap="xs">
      <Select
        label="Engine"
        description="It runs the recipes that choose none. Spark is for data beyond one machine's size, and keeps no row order."
        data={useChoices()}
        value={value}
        onChange={(chosen) => chosen && onChange(chosen as Engine)}
      />
      <Missing engine={value} />
    </Stack>
  );
}

/** Nothing for DuckDB, which goes without saying. */
export function EngineMark({ recipe }: { recipe: Recipe }) {
  const { settings, items, snapshot } = useGraph();
  const runs = hasQuery(recipe.type) && recipe.outputs.some((id) => !items.get(id)?.virtual);
  if (!runs || (recipe.engine ?? settings.engine) !== "spark") return null;
  return (
    <Badge variant="light" tt="none" fw={550} leftSection={<Zap size={12} />}>
      {snapshot.spark_missing ? "Needs Spark, which is not set up" : "Runs on Spark"}
    </Badge>
  );
}
