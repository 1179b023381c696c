/** A folder's routes, and the words for what it holds. */
import { api, ok } from "../api/client";
import { keys, refresh } from "../api/queryClient";
import type { Item, Schemas } from "../api/types";
import type { Graph } from "../flow/graph";
import { count, fileSize } from "../shell/format";

export type Entry = Schemas["FolderEntry"];

/** Which of its files are meant. By default the current ones. */
export type Chosen = { partitions?: string; version?: number };

interface Amounts {
  rows?: number | null;
  files?: number | null;
  size?: number | null;
}

/** What an item, a partition or a version holds, if that is known. */
export function amount({ rows, files, size }: Amounts = {}): string | undefined {
  if (typeof files === "number") return `${count(files, "file")}, ${fileSize(size ?? 0)}`;
  return typeof rows === "number" ? count(rows, "row") : undefined;
}

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const inside = (under: string, path: string) => (under ? `${under}/${path}` : path);

export function whyNotFillable(graph: Graph, item: Item): string | false {
  if (!graph.editable) return "You are a viewer of this project";
  if (graph.parents.has(item.id)) return "Its recipe writes its files";
  return item.rebuild === "protected" && "It is write-protected";
}

type Query = Chosen & { path?: string; under?: string };

export function fileUrl(key: string, item: Item, route: "content" | "zip", query: Query = {}) {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value ? [[name, String(value)]] : [],
  );
  return `/api/v1/projects/${key}/items/${item.id}/files/${route}/?${new URLSearchParams(given)}`;
}

/** By a link, so that the browser streams it to disk. */
export function saveUrl(href: string) {
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

export async function editFiles(key: string, item: Item, body: Schemas["FolderEditRequest"]) {
  const params = { path: { key, item: item.id } };
  const edited = await ok(api.POST("/api/v1/projects/{key}/items/{item}/files/", { params, body }));
  refresh(keys.derived(key));
  return edited;
}
