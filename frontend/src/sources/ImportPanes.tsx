import { Loader, Progress, Stack, Text } from "@mantine/core";
import { FileSearch } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { count } from "../shell/format";
import { Notice } from "../shell/Notice";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { FileColumnField } from "./FileColumnField";
import type { FilesDraft, Previewing, ReadSettings } from "./preview";
import { Questions } from "./Questions";
import { ReadFields } from "./ReadFields";
import type { Sending } from "./useUploads";
import "./sources.css";

const Grid = lazy(async () => ({ default: (await import("../explore/Grid")).Grid }));

export const IMPORT_WIDTH = 1140;

interface Props {
  source: FilesDraft;
  previewing: Previewing;
  uploads?: Sending[];
  /** Stands in place of the rows, while there are no files to read. */
  lacking?: string | false;
  /** Stands above the questions. */
  notices?: ReactNode;
  /** Stands above the read settings: what saving will do. */
  outcome?: ReactNode;
  onChange: (settings: ReadSettings) => void;
  /** The first fields. */
  children: ReactNode;
}

/** The body of a dialog that reads files: its settings, beside the questions and the first rows. */
export function ImportPanes({ source, notices, onChange, children, ...props }: Props) {
  const { preview, error, stale } = props.previewing;
  return (
    <div className="import">
      <Stack gap="xs" className="import-settings">
        {children}
        <FileColumnField {...{ source, error, onChange }} />
        {props.outcome}
        <Text className="caption" mt={4}>
          {preview ? `Read as ${preview.found.format}` : "Reading"}
        </Text>
        <ReadFields {...{ source, error, onChange }} detection={preview} size="xs" />
      </Stack>
      <div className="import-outcome">
        <div className="import-questions">
          {notices}
          {!props.lacking && (
            <Questions doubts={stale ? undefined : preview} {...{ source, onChange }} />
          )}
        </div>
        <section className="import-rows" aria-label="Preview">
          <PreviewRows {...props} />
        </section>
      </div>
    </div>
  );
}

export function PreviewRows({
  previewing,
  uploads = [],
  lacking,
}: Pick<Props, "previewing" | "uploads" | "lacking">) {
  const { preview, error, stale } = previewing;
  const refused = uploads.find((each) => each.error);
  const failure = refused?.error ?? error;
  if (failure) {
    return (
      <Stack p="sm" gap="xs">
        <Notice title={refused ? "Not uploaded" : "Cannot be read"}>{failure.message}</Notice>
        {!refused && (
          <Text size="sm" c="dimmed">
            If a setting at the left is the cause, change it, and the file is read again.
          </Text>
        )}
      </Stack>
    );
  }
  if (uploads.some((each) => !each.stored)) return <Uploading uploads={uploads} />;
  if (lacking) return <Placeholder icon={FileSearch} title="Nothing to show yet" text={lacking} />;
  if (!preview) return <Waiting />;
  const { columns, rows, files, sampled } = preview;
  return (
    <>
      <div className="fill" aria-busy={stale}>
        <Suspense fallback={<Waiting />}>
          <Grid
            key={JSON.stringify(columns)}
            columns={columns}
            sample={rows}
            total={rows.length}
            rowData={rows}
            suppressOverlays={["noRows"]}
          />
        </Suspense>
      </div>
      <footer className="muted" role="status">
        Found {files.length > 0 && `${count(files.length, "file")} with `}
        {count(columns.length, "column")}. Showing {count(rows.length, "row")}.
        {sampled && (
          <>
            <Loader size={12} ml="auto" /> Checking the types against all rows…
          </>
        )}
      </footer>
    </>
  );
}

function Uploading({ uploads }: { uploads: Sending[] }) {
  const sum = (of: (each: Sending) => number) => uploads.reduce((all, each) => all + of(each), 0);
  const percent =
    sum((each) => each.percent * each.file.size) / (sum((each) => each.file.size) || 1);
  const index = uploads.findIndex((each) => !each.stored);
  return (
    <Stack m="auto" w={360} maw="90%" gap={6}>
      <Text size="sm" truncate>
        Uploading {uploads[index]?.file.name}
      </Text>
      <Progress value={percent} animated={percent === 100} aria-label="Progress" />
      <Text size="xs" c="dimmed">
        {Math.floor(percent)}%{uploads.length > 1 && `, file ${index + 1} of ${uploads.length}`}
      </Text>
    </Stack>
  );
}
