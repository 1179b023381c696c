import { notifications } from "@mantine/notifications";
import { api, ok } from "../api/client";
import type { Item } from "../api/types";
import { notifyError } from "../shell/notify";

export const FORMATS = [
  ["csv", "CSV"],
  ["xlsx", "Excel"],
  ["json", "JSON"],
  ["parquet", "Parquet"],
] as const;

/** Fetched first and saved then, since a plain link could not show why an export failed. */
export async function startDownload(
  key: string,
  item: Item,
  format: (typeof FORMATS)[number][0],
  partitions?: string,
) {
  const name = `${item.name}.${format}`;
  const notice = notifications.show({
    message: `Exporting ${name}`,
    loading: true,
    autoClose: false,
  });
  try {
    const options = {
      params: { path: { key, item: item.id }, query: { format, partitions } },
      parseAs: "blob",
    } as const;
    const href = URL.createObjectURL(
      await ok(api.GET("/api/v1/projects/{key}/items/{item}/export/", options)),
    );
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    notifyError(error as Error);
  } finally {
    notifications.hide(notice);
  }
}
