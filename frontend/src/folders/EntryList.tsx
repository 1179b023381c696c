import { ActionIcon, Table, UnstyledButton } from "@mantine/core";
import { Ellipsis, File, Folder } from "lucide-react";
import { ActionMenu } from "../actions/ActionMenu";
import type { Action } from "../actions/actions";
import { fileSize } from "../shell/format";
import { amount, type Entry } from "./files";

interface Props {
  entries: Entry[];
  /** The subfolder that is shown, which their names leave out. */
  under: string;
  selected?: string;
  onOpen: (entry: Entry) => void;
  actionsFor: (entry: Entry) => Action[];
}

export function EntryList({ entries, under, selected, onOpen, actionsFor }: Props) {
  return (
    <Table className="entries" layout="fixed" highlightOnHover stickyHeader aria-label="Files">
      <Table.Thead>
        <Table.Tr>
          <Table.Th className="caption">Name</Table.Th>
          <Table.Th className="caption" w={170} ta="right">
            Size
          </Table.Th>
          <Table.Th w={60} aria-label="Actions" />
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {entries.map((entry) => {
          const name = entry.path.slice(under && entry.path !== under ? under.length + 1 : 0);
          const isFile = entry.kind === "file";
          const Icon = isFile ? File : Folder;
          return (
            <Table.Tr key={entry.path} aria-current={entry.path === selected || undefined}>
              <Table.Td>
                <UnstyledButton className="entry" title={name} onClick={() => onOpen(entry)}>
                  <Icon size={16} color={isFile ? "var(--muted)" : "var(--accent)"} />
                  <span className="ellipsis">{name}</span>
                </UnstyledButton>
              </Table.Td>
              <Table.Td className="muted" ta="right">
                {isFile ? fileSize(entry.size) : amount(entry)}
              </Table.Td>
              <Table.Td>
                <ActionMenu groups={[actionsFor(entry)]} position="bottom-end">
                  <ActionIcon variant="subtle" color="gray" aria-label={`Actions for ${name}`}>
                    <Ellipsis size={16} />
                  </ActionIcon>
                </ActionMenu>
              </Table.Td>
            </Table.Tr>
          );
        })}
      </Table.Tbody>
    </Table>
  );
}
