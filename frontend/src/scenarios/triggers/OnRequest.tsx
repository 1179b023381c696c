import { ActionIcon, Anchor, Code, CopyButton, Group, Input, Text, Tooltip } from "@mantine/core";
import { Check, Copy } from "lucide-react";
import { useGraph } from "../../flow/queries";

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
        {/* A page has no clipboard unless it is served from this computer, or by HTTPS. */}
        {window.isSecureContext && (
          <CopyButton value={text}>
            {({ copied, copy }) => (
              <Tooltip label={copied ? "Copied" : "Copy"}>
                <ActionIcon
                  variant="subtle"
                  color="gray"
                  size={24}
                  aria-label={`Copy: ${label}`}
                  onClick={copy}
                >
                  {copied ? <Check size={14} /> : <Copy size={14} />}
                </ActionIcon>
              </Tooltip>
            )}
          </CopyButton>
        )}
      </Group>
    </Input.Wrapper>
  );
}
