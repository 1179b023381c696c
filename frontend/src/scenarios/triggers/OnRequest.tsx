import { Anchor, Code, Group, Input, Text } from "@mantine/core";
import { useGraph } from "../../flow/queries";
import { CopyIcon } from "../../shell/CopyIcon";

/** For a POSIX shell. */
const quoted = (word: string) =>
  /^[\w%./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export function OnRequest({ name }: { name: string }) {
  const { key } = useGraph();
  const url = `${location.origin}/api/v1/projects/${key}/scenarios/${encodeURIComponent(name)}/runs/`;
  return (
    <>
      <Command
        label="On the server's command line"
        text={`flowstudio run ${key} ${quoted(name)}`}
      />
      <Command
        label="By the API"
        text={`curl -H "Authorization: Bearer $TOKEN" --json '{}' ${quoted(url)}`}
      />
      <Text size="xs" c="dimmed">
        Set <Code>TOKEN</Code> to one of your{" "}
        <Anchor href="/tokens" target="_blank" inherit underline="always">
          API tokens
        </Anchor>
        . These work even while the scenario is not active.
      </Text>
    </>
  );
}

function Command({ label, text }: { label: string; text: string }) {
  return (
    <Input.Wrapper label={label} labelElement="div">
      <Group gap={4} wrap="nowrap" align="start" className="command">
        <code className="message">{text}</code>
        <CopyIcon {...{ label, text }} />
      </Group>
    </Input.Wrapper>
  );
}
