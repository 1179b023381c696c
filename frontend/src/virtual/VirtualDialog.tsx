import { Loader, ScrollArea, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { EditDialog } from "../actions/EditDialog";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { count } from "../shell/format";
import { obstaclesQuery, settingVirtual } from "./entry";
import { MEANING } from "./words";

const FINAL = "No recipe reads it, so it is a result. Choose it alone to make it virtual.";

const names = (items: Item[]) => items.map((item) => item.name).join(", ");

export function VirtualDialog({ items, onClose }: { items: Item[]; onClose: () => void }) {
  // What is changed is what was shown, even if the Flow changes while the dialog is open.
  const [graph] = useState(useGraph());
  const ids = items.map((item) => item.id);
  const { data: obstacles, error } = useQuery(obstaclesQuery(graph, ids));
  const whyStored = ({ id }: Item) => obstacles?.[id] ?? (graph.readersOf(id).length ? "" : FINAL);
  const taken = obstacles ? items.filter((item) => !whyStored(item)) : [];
  const reasons = obstacles ? [...new Set(items.map(whyStored))].filter(Boolean) : [];
  return (
    <EditDialog
      title="Make virtual"
      submit={taken.length ? `Make ${count(taken.length, "dataset")} virtual` : "Make virtual"}
      focusSubmit
      size={560}
      disabled={!taken.length}
      edit={() => settingVirtual(graph, taken, true)}
      {...{ error, onClose }}
    >
      <Text>
        {MEANING} That saves writing it to disk. Datasets that were built from it are outdated until
        their next build.
      </Text>
      {!obstacles && !error && <Loader size="sm" aria-label="Loading" />}
      <ScrollArea.Autosize mah="50vh" type="auto" offsetScrollbars="present">
        {obstacles && (
          <section aria-label="To be virtual">
            <h3 className="caption">To be virtual</h3>
            <Text size="sm" fw={taken.length ? 550 : undefined} className="message">
              {names(taken) || "None of these can be."}
            </Text>
          </section>
        )}
        {reasons.length > 0 && (
          <section aria-label="Left as they are" style={{ marginTop: 14 }}>
            <h3 className="caption">Left as they are</h3>
            {reasons.map((reason) => (
              <Text key={reason} size="sm" mb={8} className="message">
                <b style={{ fontWeight: 550, display: "block" }}>
                  {names(items.filter((item) => whyStored(item) === reason))}
                </b>
                <span className="muted">{reason}</span>
              </Text>
            ))}
          </section>
        )}
      </ScrollArea.Autosize>
    </EditDialog>
  );
}
