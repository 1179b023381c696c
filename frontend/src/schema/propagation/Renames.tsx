import { Anchor, Button, Group, Select, Stack, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../../api/types";
import { useGraph } from "../../flow/queries";
import { FormDialog } from "../../shell/FormDialog";
import { count } from "../../shell/format";
import type { Controls, PartProps } from "./requests";

export function Renames({ report, controls }: PartProps) {
  const candidates = report.unpaired;
  const [pairing, setPairing] = useState(false);
  if (!report.renames.length && !candidates.length) return null;
  const disabled = controls.busy || report.state === "running";
  return (
    <Stack component="section" aria-label="Renames" gap={8}>
      {report.renames.map((offer) => (
        <Offer
          key={JSON.stringify([offer.item_id, offer.before, offer.after])}
          {...{ offer, controls, disabled }}
        />
      ))}
      {candidates.length > 0 && (
        <Anchor component="button" size="sm" ta="left" onClick={() => setPairing(true)}>
          Pair a removed column with an added one…
        </Anchor>
      )}
      {pairing && <Pairing {...{ candidates, controls }} onClose={() => setPairing(false)} />}
    </Stack>
  );
}

interface OfferProps {
  offer: Schemas["RenameOffer"];
  controls: Controls;
  disabled: boolean;
}

function Offer({ offer, controls, disabled }: OfferProps) {
  const { item, item_id, before, after, certain, answer, rewrites } = offer;
  const say = (answer: Schemas["RenameAnswerRequest"]["answer"]) => () =>
    controls.answer({ item: item_id, before, after, answer });
  const recipes = count(rewrites.length, "recipe");
  const [old, now] = [<b key="old">{before}</b>, <b key="now">{after}</b>];
  if (answer) {
    const rewriting =
      answer === "applied" ? "Rewritten downstream." : `Accepting rewrites ${recipes}.`;
    return (
      <Group className="rename" justify="space-between" wrap="nowrap" align="baseline">
        <Text size="sm" className="message">
          {old} is {answer === "declined" && "not "}renamed to {now} in {item}.{" "}
          {answer !== "declined" && rewrites.length > 0 && rewriting}
        </Text>
        {answer !== "applied" && (
          <Anchor component="button" size="sm" flex="none" disabled={disabled} onClick={say(null)}>
            Change
          </Anchor>
        )}
      </Group>
    );
  }
  return (
    <Stack className="rename" gap={8} data-asking>
      <Text size="sm" className="message">
        {certain ? (
          <>
            {old} was renamed to {now} in {item}. Follow it downstream?
          </>
        ) : (
          <>
            Was {old} renamed to {now} in {item}?
          </>
        )}
      </Text>
      <Group gap={6}>
        <Button size="xs" disabled={disabled} onClick={say("confirmed")}>
          {rewrites.length ? `Yes, rewrite ${recipes}` : "Yes"}
        </Button>
        <Button size="xs" variant="default" disabled={disabled} onClick={say("declined")}>
          No
        </Button>
      </Group>
    </Stack>
  );
}

interface PairingProps {
  candidates: Schemas["Unpaired"][];
  controls: Controls;
  onClose: () => void;
}

function Pairing({ candidates, controls, onClose }: PairingProps) {
  const graph = useGraph();
  const [picked, setPicked] = useState<Record<string, string | null>>({});
  const [refused, setRefused] = useState(false);
  const among = (name: string, choices: string[] = []) =>
    choices.find((each) => each === picked[name]) ?? choices[0] ?? null;
  const items = candidates.map((each) => each.item_id);
  const item = among("item", items);
  const { lost, gained } = candidates.find((each) => each.item_id === item) ?? {};
  const [before, after] = [among("before", lost), among("after", gained)];
  const pick = (name: string) => (value: string | null) => setPicked({ ...picked, [name]: value });
  async function confirm() {
    if (!item || !before || !after) return;
    if (await controls.answer({ item, before, after, answer: "confirmed" })) onClose();
    else setRefused(true);
  }
  return (
    <FormDialog
      title="Which column was renamed?"
      submit="Treat as a rename"
      disabled={!item}
      busy={controls.busy}
      error={refused ? controls.error : null}
      onSubmit={confirm}
      onClose={onClose}
    >
      <Select
        label="In the dataset"
        data={items.map((value) => ({ value, label: graph.nameOf(value) }))}
        value={item}
        onChange={pick("item")}
      />
      <Group grow>
        <Select label="Old name" searchable data={lost} value={before} onChange={pick("before")} />
        <Select label="New name" searchable data={gained} value={after} onChange={pick("after")} />
      </Group>
      <Text size="sm" c="dimmed">
        Recipes downstream are rewritten to use the new name once you accept.
      </Text>
    </FormDialog>
  );
}
