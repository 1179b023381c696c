import { Button, Group, Select, Stack, Text } from "@mantine/core";
import { useSearchParams } from "react-router";
import { useSetParams } from "../explore/useUrl";
import { useGraph, useStatuses } from "../flow/queries";
import { StatusNotice } from "../flow/StatusNotice";
import { BuiltBy } from "../scenarios/StartedBy";
import { when } from "../shell/format";
import { Notice } from "../shell/Notice";
import { Placeholder, Waiting } from "../shell/Placeholder";
import { Activation, NotTrained, PartitionSelect, type TabProps } from "./parts";
import { type ModelVersion, useModelVersion, useModelVersions } from "./queries";
import { Results } from "./Results";
import { VersionList } from "./VersionsTab";

/** Older ones are reached through the Versions tab. */
const OFFERED = 50;

export function ResultsTab(props: TabProps) {
  const { model, partition } = props;
  const asked = Number(useSearchParams()[0].get("version")) || undefined;
  const trained = !!useStatuses()?.[model.id]?.version;
  const buildable = useGraph().parents.has(model.id);
  return (
    <Stack gap="md">
      {(trained || !buildable) && <StatusNotice node={model} onlyTrouble />}
      {model.partitioning && !partition && !asked ? (
        <>
          {trained && (
            <Group>
              <PartitionSelect {...props} />
              <Text size="sm" c="dimmed">
                Each partition has its own model. Choose one for its results.
              </Text>
            </Group>
          )}
          <VersionList model={model} active />
        </>
      ) : (
        <Chosen key={partition} {...props} asked={asked} />
      )}
    </Stack>
  );
}

/** The version in the URL, or else the active one, or else the newest. */
function Chosen({ asked, ...props }: TabProps & { asked?: number }) {
  const { model, partition } = props;
  const setParams = useSetParams();
  const recent = useModelVersions(model, { partition, limit: OFFERED });
  const active = useModelVersions(model, { partition, active: true, limit: 1 });
  const error = recent.error ?? active.error;
  if (!recent.data || !active.data)
    return error ? <Placeholder title="No results to show" text={error.message} /> : <Waiting />;
  const versions = [...recent.data.versions, ...active.data.versions];
  const id = asked ?? active.data.versions[0]?.id ?? versions[0]?.id;
  if (id)
    return (
      <Version {...props} {...{ id, versions }} onChoose={(version) => setParams({ version })} />
    );
  return (
    <>
      <PartitionSelect {...props} />
      <NotTrained {...props} />
    </>
  );
}

interface VersionProps extends TabProps {
  id: number;
  versions: ModelVersion[];
  onChoose: (id: string | null) => void;
}

function Version({ model, partition, id, versions, onChoose }: VersionProps) {
  const { data: version, error } = useModelVersion(model, id);
  if (error) {
    return (
      <Placeholder title="This version cannot be shown" text={error.message}>
        <Button variant="default" onClick={() => onChoose(null)}>
          Show the active version
        </Button>
      </Placeholder>
    );
  }
  if (!version) return <Waiting />;
  const offered = new Map([...versions, version].map((each) => [each.id, each]));
  return (
    <>
      <Group gap="sm">
        <PartitionSelect {...{ model, partition }} />
        <Select
          aria-label="Version"
          w={190}
          data={[...offered.values()].map((each) => ({
            value: `${each.id}`,
            label: `Version ${each.number}${each.active ? " (active)" : ""}`,
          }))}
          value={`${id}`}
          onChange={onChoose}
        />
        <Activation {...{ model, version }} />
        <Text size="sm" c="dimmed" ml="auto">
          Trained {when(version.created_at)} by <BuiltBy version={version} />
        </Text>
      </Group>
      {!versions.some((each) => each.active) && (
        <Notice tone="warning" title="No version is active">
          Nothing can be scored until you make one active, or train a new one.
        </Notice>
      )}
      {version.report ? <Results report={version.report} /> : <Notice>{version.problem}</Notice>}
    </>
  );
}
