import { Progress } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { addSource, type Place } from "../actions/edits";
import { upload } from "../api/client";
import { sendEdit } from "../flow/editing";
import { newId } from "../flow/graph";
import { latestGraph } from "../flow/queries";
import { notifyError } from "../shell/notify";

export function pickFiles(): Promise<File[]> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

/** A name that SQL can use without quotes. */
export function nameFromFile(file: string): string {
  const stem = file.normalize().replace(/(\.[a-z]\w*)?(\.gz)?$/i, "");
  const name = stem.match(/[\p{L}\p{N}]+/gu)?.join("_") ?? "data";
  return /^\d/.test(name) ? `data_${name}` : name;
}

/** One dataset for each file. Gives their ids. */
export async function uploadAsDatasets(
  key: string,
  files: File[],
  place?: Place,
): Promise<string[]> {
  const ids = [];
  for (const file of files) {
    const id = newId();
    const progress = (verb: string, percent: number) => ({
      id,
      title: `${verb} ${file.name}`,
      message: <Progress value={percent} animated={percent === 100} mt={6} aria-label="Progress" />,
      autoClose: false as const,
      withCloseButton: false,
    });
    notifications.show(progress("Uploading", 0));
    try {
      const stored = await upload(key, file, (percent) =>
        notifications.update(progress("Uploading", percent)),
      );
      notifications.update(progress("Reading", 100));
      const graph = latestGraph(key);
      const name = graph.freeName(nameFromFile(file.name));
      await sendEdit(
        key,
        await addSource(graph, id, name, { type: "upload", files: [stored] }, place),
        graph.revision,
      );
      ids.push(id);
    } catch (error) {
      notifyError(error as Error);
    } finally {
      notifications.hide(id);
    }
  }
  return ids;
}
