/** Questions about a source that is saved, whose answers are saved at once. */
import { Stack, Text } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import type { Item, Schemas } from "../api/types";
import { sendEdit, update } from "../flow/editing";
import { useGraph } from "../flow/queries";
import { accepting, type SchemaUpdate } from "../schema/SchemaOffer";
import { notify, notifyError } from "../shell/notify";
import { Asking } from "./Asking";
import { DetectionOffer } from "./DetectionOffer";
import { useDetection } from "./detection";
import { type Mend, MissingColumns, mended } from "./MissingColumns";
import { type FilesDraft, fetchPreview } from "./preview";
import { type Doubts, idOf, type Question, reasonOf, Warnings } from "./Questions";

type Remedy = Schemas["Remedy"];

export function SourceDoubts({ item, doubts }: { item: Item; doubts: Doubts }) {
  if (!useGraph().editable) return <Warnings doubts={{ ...doubts, questions: [] }} />;
  return (
    <>
      {doubts.questions.map((question) => (
        <SavingQuestion key={idOf(question)} {...{ item, question }} />
      ))}
      <Warnings doubts={doubts} />
    </>
  );
}

/** An answer that changes the schema is confirmed first. */
function SavingQuestion({ item, question }: { item: Item; question: Question }) {
  const { key, revision } = useGraph();
  const saving = useMutation({
    mutationFn: ({ source, accepted }: { source: FilesDraft; accepted: SchemaUpdate[] }) => {
      const operations = [update(item.id, { source }), ...accepting(accepted)];
      return sendEdit(key, { summary: `Change how ${item.name} is read`, operations }, revision);
    },
    onSuccess: () => notify("Saved"),
  });
  const trying = useMutation({
    mutationFn: async (settings: object) => {
      const source = { ...item.source, ...settings } as FilesDraft;
      const { update } = await fetchPreview(key, { source, item: item.id });
      if (!update) await saving.mutateAsync({ source, accepted: [] });
      return update && { source, update };
    },
    onError: notifyError,
  });
  const offer = trying.data;
  return (
    <>
      <Asking
        text={question.text}
        reason={trying.isPending ? "Reading the files…" : reasonOf(question)}
        choices={question.choices.map(({ label, settings }) => ({
          label,
          choose: () => trying.mutate(settings),
        }))}
        busy={trying.isPending}
      />
      {offer && (
        <DetectionOffer
          item={item}
          update={offer.update}
          busy={saving.isPending}
          error={saving.error}
          onSave={(accepted) =>
            saving.mutateAsync({ source: offer.source, accepted }).catch(() => undefined)
          }
          onClose={trying.reset}
        />
      )}
    </>
  );
}

interface Props {
  remedy?: Remedy | null;
  /** What to do once it is mended, where the error stays in view. */
  next?: string;
}

/** Stands beside an error. The error may be old, so it offers only what the source still lacks. */
export function RemedyOffer({ remedy, next }: Props) {
  const { key, revision, items, editable } = useGraph();
  const item = items.get(remedy?.item ?? "");
  const schema = item?.schema ?? [];
  const mending = useMutation({
    mutationFn: ({ id, mend }: { id: string; mend: Mend }) => {
      const { missing, alias } = mend;
      const summary = alias ? `Read ${alias} as ${missing.name}` : `Make ${missing.name} optional`;
      const operations = [update(id, { schema: mended(schema, [mend]) })];
      return sendEdit(key, { summary, operations }, revision);
    },
    onError: notifyError,
  });
  if (!editable || !remedy || !item?.source) return null;
  const source: Record<string, unknown> = item.source;
  const missing = remedy.missing.filter(({ name, candidates }) => {
    const column = schema.find((each) => each.name === name);
    return column && !column.optional && !column.aliases.some((one) => candidates.includes(one));
  });
  const answered = remedy.question?.choices.some(({ settings }) =>
    Object.entries(settings).every(([name, value]) => source[name] === value),
  );
  const question = !answered && remedy.question;
  if (!question && !missing.length) {
    return (
      next && (
        <Text size="sm" fw={600} mt={6} role="status">
          This is mended in {item.name}. {next}
        </Text>
      )
    );
  }
  return (
    <Stack gap={6} my={6} w="100%" ta="left">
      <MissingColumns
        missing={missing}
        taken={schema.flatMap((each) => [each.name, ...each.aliases])}
        busy={mending.isPending}
        onMend={(mend) => mending.mutate({ id: item.id, mend })}
      />
      {question && <SavingQuestion {...{ item, question }} />}
    </Stack>
  );
}

/** A source that is split by columns is read to be listed, so it is broken rather than failing. */
export function BrokenRemedy({ item }: { item: Item }) {
  const { detection } = useDetection(item.source, item.id);
  const remedy = detection && { item: item.id, missing: detection.missing, question: null };
  return <RemedyOffer remedy={remedy} />;
}
