import createClient from "openapi-fetch";
import { fileSize } from "../shell/format";
import type { paths } from "./schema";
import type { Problem, Schemas } from "./types";

const tokenIn = (page: Document) =>
  page.querySelector<HTMLMetaElement>("meta[name=csrf-token]")?.content;

export let csrfToken = tokenIn(document) ?? "";
let wasSignedOut = false;

/** Signing in again, in another tab, gives a new one. So a draft on this page can still be saved. */
async function currentToken(): Promise<string> {
  if (wasSignedOut) {
    const page = await fetch("/").then((answer) => answer.text());
    const token = tokenIn(new DOMParser().parseFromString(page, "text/html"));
    if (token) [csrfToken, wasSignedOut] = [token, false];
  }
  return csrfToken;
}

export const api = createClient<paths>();
api.use({
  async onRequest({ request }) {
    if (request.method !== "GET") request.headers.set("X-CSRFToken", await currentToken());
  },
});

export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly field: string | null = null,
    readonly remedy: Problem["remedy"] = null,
    /** The id of the node that `field` belongs to. */
    readonly node: string | null = null,
  ) {
    super(message);
  }
}

const UNREACHABLE = "The studio's server does not answer. Check that it is running.";

function failure(status: number, body: unknown): ApiError {
  if (status === 401) {
    wasSignedOut = true;
    const advice = "Sign in again in another tab. What you entered here stays.";
    return new ApiError(`You are signed out. ${advice}`, "signed_out");
  }
  if (typeof body === "object" && body && "message" in body) {
    const { message, code, field, remedy, node } = body as Problem;
    return new ApiError(message, code, field, remedy, node);
  }
  return new ApiError(`The server failed (status ${status}). Its log says why.`, "server");
}

/** The answer's body, or an `ApiError` that can be shown as it is. */
export async function ok<T>(
  request: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await request.catch((cause: Error) => {
    throw cause.name === "AbortError" ? cause : new ApiError(UNREACHABLE, "offline");
  });
  if (!response.ok) throw failure(response.status, error);
  return data as T;
}

export function upload(
  key: string,
  file: File,
  onProgress: (percent: number) => void,
  signal: AbortSignal,
) {
  return sendFile<Schemas["Upload"]>(`/api/v1/projects/${key}/uploads/`, file, onProgress, signal);
}

const SURELY_ALLOWED = 1e6;

function instead(url: string, { name }: File): string {
  if (url.endsWith("/archives/")) {
    return "Export the project without its data, import it on the server with “flowstudio unarchive”";
  }
  return /\.(csv|tsv|txt|jsonl?|ndjson)$/i.test(name)
    ? "Compress it with gzip, split it"
    : "Split it";
}

/** Not through `fetch`, which cannot report an upload's progress. */
export async function sendFile<T>(
  url: string,
  file: File,
  onProgress: (percent: number) => void,
  signal: AbortSignal,
  fields: Record<string, string> = {},
) {
  // A browser shows the server's refusal only after it has sent the whole file.
  if (file.size > SURELY_ALLOWED) {
    const { upload_limit } = await ok(api.GET("/api/v1/me/", { signal }));
    if (file.size > upload_limit) {
      const sizes = `${fileSize(file.size)}, and the limit for an upload is ${fileSize(upload_limit)}`;
      const advice = `${instead(url, file)}, or ask an administrator to raise the limit.`;
      throw new ApiError(`${file.name} has ${sizes}. ${advice}`, "too_large");
    }
  }
  const token = await currentToken();
  return new Promise<T>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.setRequestHeader("X-CSRFToken", token);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress((100 * loaded) / total);
    request.onload = () =>
      request.status === 201
        ? resolve(request.response)
        : reject(failure(request.status, request.response));
    request.onerror = () =>
      reject(
        new ApiError(`${file.name} was not sent. Is it a file, and the server up?`, "offline"),
      );
    request.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => request.abort());
    const form = new FormData();
    for (const [name, value] of Object.entries(fields)) form.append(name, value);
    form.append("file", file);
    request.send(form);
  });
}
