/** Files from the user's computer, with their paths below the directory that was given. */
import { openDialog } from "../actions/Dialogs";
import type { Item } from "../api/types";
import { notifyError } from "../shell/notify";
import { inside } from "./files";

export interface Picked {
  path: string;
  file: File;
}

export function pick(what: "files" | "file" | "directory"): Promise<Picked[]> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), {
      type: "file",
      multiple: what === "files",
      webkitdirectory: what === "directory",
    });
    input.onchange = input.oncancel = () =>
      resolve([...(input.files ?? [])].map((file) => ({ file, path: pathOf(file) })));
    input.click();
  });
}

const pathOf = (file: File) => file.webkitRelativePath || file.name;

async function below(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...then) => (entry as FileSystemFileEntry).file(...then));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[][] = [];
  // Each call gives only some of them.
  for (;;) {
    const part = await new Promise<FileSystemEntry[]>((...then) => reader.readEntries(...then));
    if (!part.length) return found.flat();
    found.push(...(await Promise.all(part.map(below))));
  }
}

/** Call it during the event: the browser forgets what was dropped afterwards. */
export async function dropped({ items }: DataTransfer): Promise<Picked[]> {
  const parts = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return below(entry);
    return file ? [{ file, path: file.name }] : [];
  });
  const found = (await Promise.all(parts)).flat();
  if (!found.length) throw new Error("There are no files in what you dropped.");
  return found;
}

export function uploadTo(item: Item, picking: Promise<Picked[]>, under = "", partition?: string) {
  picking.then((found) => {
    const files = found.map(({ file, path }) => ({ file, path: inside(under, path) }));
    if (files.length) openDialog({ kind: "folder-upload", item, files, partition });
  }, notifyError);
}
