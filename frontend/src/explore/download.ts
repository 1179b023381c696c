import { api, ok } from "../api/client";
import type { Item } from "../api/types";
import { notifyError } from "../shell/notify";

export const FORMATS = [
  ["csv", "CSV"],
  ["xlsx", "Excel"],
  ["json", "JSON"],
  ["parquet", "Parquet"],
] as const;

const SHEET_ROWS = 1_048_575;

/** The browser streams the file to disk, but cannot show why it failed. So that is asked first. */
export async function startDownload(key: string, item: Item, format: string) {
  try {
    const params = { path: { key, item: item.id }, query: { limit: 0 } };
    const { total } = await ok(api.GET("/api/v1/projects/{key}/items/{item}/rows/", { params }));
    if (format === "xlsx" && total > SHEET_ROWS) {
      throw new Error(
        `${item.name} has more rows than a sheet holds. Export it as CSV or Parquet.`,
      );
    }
    const href = `/api/v1/projects/${key}/items/${item.id}/export/?format=${format}`;
    Object.assign(document.createElement("a"), { href, download: "" }).click();
  } catch (error) {
    notifyError(error as Error);
  }
}
