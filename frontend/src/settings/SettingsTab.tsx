import { Button, Stack, Text } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Link, useSearchParams } from "react-router";
import { Editable, ForEditors } from "../access/readOnly";
import type { Item } from "../api/types";
import { useGraph } from "../flow/queries";
import { SchemaEditor } from "../schema/editor/SchemaEditor";
import { paths } from "../shell/paths";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { DetectionOffer } from "../sources/DetectionOffer";
import { DatabaseSettings } from "../sources/database/DatabaseSettings";
import { FilesFields, ReadingFields, SourceSummary } from "../sources/SourceSettings";
import { StorageCard } from "../virtual/parts";
import { Card } from "./Card";
import { PartitioningFields } from "./PartitioningFields";
import { PartitioningOutcome } from "./PartitioningOutcome";
import { SaveBar } from "./SaveBar";
import { useSettings } from "./useSettings";
import "./settings.css";

export function SettingsTab({ item }: { item: Item }) {
  const [params] = useSearchParams();
  return params.get("edit") === "schema" && item.kind === "dataset" ? (
    <SchemaEditor item={item} />
  ) : (
    <Settings item={item} />
  );
}

function Settings({ item }: { item: Item }) {
  const { key, parents, editable } = useGraph();
  const editing = useSettings(item);
  const { draft, dirty, saveable, busy, error, submit, offer, standing } = editing;
  const { source } = draft;
  useHotkeys([["mod+S", () => saveable && !busy && submit()]], [], true);
  return (
    <div className="settings">
      <div className="settings-columns">
        <Editable>
          <Stack gap="md">
            {source?.type === "sql" ? (
              <DatabaseSettings {...{ item, source, editing }} />
            ) : (
              source && <FilesFields {...{ item, source, editing }} />
            )}
            <PartitioningFields {...{ item, editing }} />
            {source && source.type !== "sql" && <ReadingFields {...{ item, source, editing }} />}
            {item.kind === "dataset" && parents.has(item.id) && <StorageCard item={item} />}
            {editable && item.kind === "dataset" && (
              <Card
                title="Schema"
                aside={
                  <Button
                    component={Link}
                    to={paths.schemaEditor(key, item.id)}
                    variant="default"
                    size="xs"
                  >
                    Edit the schema
                  </Button>
                }
              >
                <Text size="sm" c="dimmed">
                  Rename, retype, describe, reorder, add and remove columns.
                </Text>
              </Card>
            )}
          </Stack>
        </Editable>
        <ForEditors>
          <Stack gap="lg" className="settings-outcome">
            {source && <SourceSummary {...{ item, source, editing }} />}
            <PartitioningOutcome {...{ item, editing }} />
          </Stack>
        </ForEditors>
      </div>
      <SaveBar
        {...{ standing, saveable, busy }}
        unfinished={editing.unfinished}
        error={offer ? null : error}
        onDiscard={editing.discard}
        onSave={submit}
      />
      {offer && <DetectionOffer {...offer} {...{ item, busy }} error={editing.failure} />}
      <UnsavedGuard dirty={dirty} />
    </div>
  );
}
