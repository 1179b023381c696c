import { useEffect, useState } from "react";
import { upload } from "../api/client";
import type { Schemas } from "../api/types";
import { useGraph } from "../flow/queries";

export interface Sending {
  file: File;
  percent: number;
  stored?: Schemas["Upload"];
  error?: Error;
}

export function pickFiles(): Promise<File[]> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

/** Sends the files one after the other, until the dialog that uses it closes. */
export function useUploads(files: File[]): Sending[] {
  const { key } = useGraph();
  const [sent, setSent] = useState(new Map<File, Partial<Sending>>());
  useEffect(() => {
    const stop = new AbortController();
    const note = (file: File, state: Partial<Sending>) =>
      stop.signal.aborted || setSent((before) => new Map(before).set(file, state));
    (async () => {
      for (const file of files) {
        if (stop.signal.aborted) return;
        try {
          const stored = await upload(key, file, (percent) => note(file, { percent }), stop.signal);
          note(file, { percent: 100, stored });
        } catch (error) {
          note(file, { error: error as Error });
        }
      }
    })();
    return () => stop.abort();
  }, [key, files]);
  return files.map((file) => ({ file, percent: 0, ...sent.get(file) }));
}

/** Null until all have arrived. */
export function arrived(uploads: Sending[]) {
  const stored = uploads.flatMap((each) => each.stored ?? []);
  return stored.length === uploads.length ? stored : null;
}
