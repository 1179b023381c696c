import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Schemas } from "../api/types";
import { Notice } from "../shell/Notice";
import { paths } from "../shell/paths";

interface Props {
  verb: string;
  copy: Schemas["ProjectCopy"];
  onClose: () => void;
}

/** What to know of an imported or duplicated project before building it. */
export function CopyMade({ verb, copy, onClose }: Props) {
  return (
    <Modal opened title={`${verb} ${copy.name}`} onClose={onClose} size={520}>
      <Stack gap="sm">
        <Text size="sm">
          Its key is <b>{copy.key}</b>.{" "}
          {copy.data ? "Its data came with it." : "It has the Flow alone, and nothing is built."}
        </Text>
        {copy.notices.map(({ kind, message, names }) => (
          <Notice key={kind} tone={kind.endsWith("_off") ? "info" : "warning"}>
            {message}: <b>{names.join(", ")}</b>
          </Notice>
        ))}
        <Group gap="xs" mt={6} justify="end">
          <Button variant="default" onClick={onClose}>
            Done
          </Button>
          <Button component={Link} to={paths.flow(copy.key)} onClick={onClose} data-autofocus>
            Open project
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
