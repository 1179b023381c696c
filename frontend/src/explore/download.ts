import { notifications } from "@mantine/notifications";
import { api, ok } from "../api/client";
import type { Item } from "../api/types";
import { latestStatus } from "../flow/queries";
import { when } from "../shell/format";
import { notifyError } from "../shell/notify";
import { fetchRows, type Question } from "./useExplored";

export const FORMATS = [
  ["csv", "CSV"],
  ["xlsx", "Excel"],
  ["json", "JSON"],
  ["parquet", "Parquet"],
] as const;

type Format = (typeof FORMATS)[number][0];

export function startDownload(key: string, item: Item, format: Format, partitions?: string) {
  return downloadRows(key, item, format, { partitions });
}

function fetchFile(
  path: { key: string; item: string },
  format: Format,
  question: Question & { partition_column: boolean },
  signal: AbortSignal,
) {
  const { partitions, version, search, filter } = question;
  const asFile = { parseAs: "blob", signal } as const;
  if (search || filter || question.partition_column) {
    const options = { params: { path }, body: { ...question, format }, ...asFile };
    return ok(api.POST("/api/v1/projects/{key}/items/{item}/search/export/", options));
  }
  const params = { path, query: { format, partitions, version } };
  return ok(api.GET("/api/v1/projects/{key}/items/{item}/export/", { params, ...asFile }));
}

async function tellAge(key: string, item: Item, { partitions }: Question) {
  const { read_at } = await fetchRows(key, item.id, { partitions, limit: 0 });
  if (!read_at) return;
  const message = `These rows were read from the database ${when(read_at)}. Explore can refresh them.`;
  notifications.show({ message, autoClose: 8000 });
}

/** Whether its rows alone would not tell which partition they are of. */
function hidesPartitions({ source, partitioning, schema }: Item): boolean {
  const has = (name: string) => schema?.some((each) => each.name === name);
  return !source && !!partitioning?.dimensions.some((each) => !has(each.column ?? each.name));
}

function tellIfOutdated(key: string, item: Item) {
  const { state } = latestStatus(key, item.id) ?? {};
  if (state !== "outdated" && state !== "failed") return;
  const subject = item.partitioning ? `Some of ${item.name}` : item.name;
  const message = `${subject} is not up to date. The file has the rows of its last good build.`;
  notifications.show({ message, color: "yellow", autoClose: 8000 });
}

/** Tells one month's download from the next. */
function fileName(item: Item, { partitions, search, filter }: Question): string {
  const chosen = (partitions ?? "")
    .replaceAll("/", "_to_")
    .replace(/[^\p{L}\p{N}-]+/gu, "_")
    .replace(/^_|_$/g, "");
  const part = chosen.length > 60 ? "partitions" : chosen;
  return [item.name, part, (search || filter) && "filtered"].filter(Boolean).join("-");
}

/** Fetched first and saved then, since a plain link could not show why an export failed. */
export async function downloadRows(key: string, item: Item, format: Format, question: Question) {
  const name = `${fileName(item, question)}.${format}`;
  const asked = { ...question, partition_column: !question.version && hidesPartitions(item) };
  const stop = new AbortController();
  const notice = notifications.show({
    message: `Exporting ${name}`,
    loading: true,
    autoClose: false,
    closeButtonProps: { "aria-label": "Cancel the export", title: "Cancel the export" },
    onClose: () => stop.abort(),
  });
  try {
    const file = await fetchFile({ key, item: item.id }, format, asked, stop.signal);
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    if (item.source?.type === "sql") await tellAge(key, item, question);
    else if (!question.version) tellIfOutdated(key, item);
  } catch (error) {
    if (!stop.signal.aborted) notifyError(error as Error);
  } finally {
    notifications.hide(notice);
  }
}
