/** Tasks, algorithms and metrics, for someone who has not met them. */
import type { Schemas } from "../api/types";

export type Outline = Schemas["TrainingOutline"];
export type Report = Schemas["ModelReport"];
export type Measured = Schemas["MetricValue"];
export type Task = Outline["task"];
export type Metric = Measured["metric"];
export type Algorithm = Report["algorithm"];
export type Treatment = Schemas["FeatureReport"]["treatment"];

export const TASKS: Record<Task, string> = {
  classification: "Classification",
  regression: "Regression",
};

export const TREATMENTS: Record<Treatment, string> = {
  number: "Number",
  category: "Category",
  date: "Date parts",
};

export const ALGORITHMS: Record<Algorithm, { label: string; hint: string }> = {
  linear: { label: "Linear model", hint: "Quick and steady, also on few rows" },
  gradient_boosting: {
    label: "Gradient boosting",
    hint: "Decision trees, which find curves and combinations",
  },
};

interface MetricWords {
  label: string;
  task: Task;
  meaning: string;
  isShare?: boolean;
}

/** The first of a task is its default. */
export const METRICS: Record<Metric, MetricWords> = {
  accuracy: {
    label: "Accuracy",
    task: "classification",
    meaning: "The share of rows that it gets right.",
    isShare: true,
  },
  balanced_accuracy: {
    label: "Balanced accuracy",
    task: "classification",
    meaning: "Accuracy, with rare classes counting as much as common ones.",
    isShare: true,
  },
  f1: {
    label: "F1",
    task: "classification",
    meaning: "Falls with both misses and false alarms. 1 is perfect.",
  },
  roc_auc: {
    label: "ROC AUC",
    task: "classification",
    meaning: "How well its probabilities rank the rows. 0.5 is chance, 1 is perfect.",
  },
  log_loss: {
    label: "Log loss",
    task: "classification",
    meaning: "Grows when it is sure and wrong. Lower is better.",
  },
  r2: {
    label: "R²",
    task: "regression",
    meaning: "How much of the variation it explains. 0 is none, 1 is all.",
  },
  rmse: {
    label: "RMSE",
    task: "regression",
    meaning: "The typical error, with large errors weighing more. Lower is better.",
  },
  mae: { label: "MAE", task: "regression", meaning: "The average error. Lower is better." },
};

const share = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const fixed = new Intl.NumberFormat("en", {
  minimumFractionDigits: 3,
  maximumFractionDigits: 3,
  signDisplay: "negative",
});
const significant = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

export const percent = (value: number) => share.format(value);

/** A value in the target's own unit, which may be of any size. */
export function quantity(value: number): string {
  const size = Math.abs(value);
  return size && (size >= 1e12 || size < 1e-4) ? value.toExponential(2) : significant.format(value);
}

export function metricText(metric: Metric, value: number | null | undefined): string {
  if (value == null) return "not defined";
  if (METRICS[metric].isShare) return percent(value);
  const inUnits = metric === "rmse" || metric === "mae" || Math.abs(value) >= 1000;
  return inUnits ? quantity(value) : fixed.format(value);
}

type Results = Pick<Report, "metric" | "metrics">;

export const mainMetric = ({ metric, metrics }: Results) =>
  metrics.find((each) => each.metric === metric);

/** Undefined where the rows do not tell. */
export function beatsBaseline(results: Results): boolean | undefined {
  const { value, baseline, higher_is_better } = mainMetric(results) ?? {};
  if (value == null || baseline == null) return undefined;
  return higher_is_better ? value > baseline : value < baseline;
}
