import { notifications } from "@mantine/notifications";
import { api, ok } from "../api/client";
import type { Item } from "../api/types";
import { notifyError } from "../shell/notify";
import type { Question } from "./useExplored";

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

function fetchFile(path: { key: string; item: string }, format: Format, question: Question) {
  const { partitions, version, search, filter } = question;
  if (search || filter) {
    const options = { params: { path }, body: { ...question, format }, parseAs: "blob" } as const;
    return ok(api.POST("/api/v1/projects/{key}/items/{item}/search/export/", options));
  }
  const params = { path, query: { format, partitions, version } };
  return ok(api.GET("/api/v1/projects/{key}/items/{item}/export/", { params, parseAs: "blob" }));
}

/** Fetched first and saved then, since a plain link could not show why an export failed. */
export async function downloadRows(key: string, item: Item, format: Format, question: Question) {
  const name = `${item.name}${question.search || question.filter ? "-filtered" : ""}.${format}`;
  const notice = notifications.show({
    message: `Exporting ${name}`,
    loading: true,
    autoClose: false,
  });
  try {
    const href = URL.createObjectURL(await fetchFile({ key, item: item.id }, format, question));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    notifyError(error as Error);
  } finally {
    notifications.hide(notice);
  }
}
