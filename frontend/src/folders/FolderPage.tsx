import { Button, Tabs } from "@mantine/core";
import { Download, Play, Upload } from "lucide-react";
import { useNavigate, useParams } from "react-router";
import { ForEditors } from "../access/readOnly";
import { ActionMenu } from "../actions/ActionMenu";
import { openDialog } from "../actions/Dialogs";
import type { Item } from "../api/types";
import { VersionsTab } from "../explore/VersionsTab";
import { appearance } from "../flow/appearance";
import { ItemPage } from "../flow/ItemPage";
import { ItemBar, ItemTabList } from "../flow/itemParts";
import { useGraph, useStatuses } from "../flow/queries";
import { JobDrawer } from "../jobs/JobDrawer";
import { PartitionsTab } from "../partitions/PartitionsTab";
import { SettingsTab } from "../settings/SettingsTab";
import { paths } from "../shell/paths";
import { FilesTab } from "./FilesTab";
import { amount, fileUrl, saveUrl, whyNotFillable } from "./files";
import { pick, uploadTo } from "./picking";
import { useBrowsed } from "./useBrowsed";
import "./folders.css";

export function FolderPage() {
  const { id = "", tab = "files" } = useParams();
  return (
    <ItemPage key={id} id={id} kind="folder">
      {(item) => <Folder {...{ item, tab }} />}
    </ItemPage>
  );
}

function Folder({ item, tab }: { item: Item; tab: string }) {
  const graph = useGraph();
  const { key } = graph;
  const navigate = useNavigate();
  const status = useStatuses()?.[item.id];
  const parent = graph.parents.get(item.id);
  const browsed = useBrowsed(item);
  const { chosen, under, filled } = browsed;
  const pages: Record<string, React.ReactNode> = {
    files: <FilesTab {...{ item, browsed }} />,
    partitions: <PartitionsTab item={item} />,
    versions: <VersionsTab item={item} />,
    settings: <SettingsTab item={item} />,
  };
  const shown = Object.hasOwn(pages, tab) ? tab : "files";
  const fixed = whyNotFillable(graph, item) || (!!chosen.version && "This is an earlier version");
  const uploads = [
    { label: "Files…", run: () => uploadTo(item, pick("files"), under, chosen.partitions) },
    {
      label: "A folder, with all in it…",
      run: () => uploadTo(item, pick("directory"), under, chosen.partitions),
    },
  ];
  const saveZip = (part: Partial<typeof chosen>) => saveUrl(fileUrl(key, item, "zip", part));
  const downloads = [
    { label: "This partition", run: () => saveZip(chosen) },
    { label: "All partitions", run: () => saveZip({}) },
  ];
  const downloading = {
    variant: "default",
    leftSection: <Download size={15} />,
    disabled: !filled,
    title: filled ? "As a zip" : "It has no files yet",
  };
  return (
    <>
      <ItemBar
        item={item}
        subtitle={[appearance(item).label, amount(status)].filter(Boolean).join(" · ")}
      >
        {shown === "files" && chosen.partitions ? (
          <ActionMenu groups={[downloads]} position="bottom-end">
            <Button {...downloading}>Download</Button>
          </ActionMenu>
        ) : (
          <Button {...downloading} onClick={() => saveZip(shown === "files" ? chosen : {})}>
            Download all
          </Button>
        )}
        {parent ? (
          <ForEditors>
            <Button
              leftSection={<Play size={15} />}
              onClick={() => openDialog({ kind: "build", request: { targets: [item.id] } })}
            >
              Build…
            </Button>
          </ForEditors>
        ) : (
          <ForEditors>
            <ActionMenu groups={[uploads]} position="bottom-end">
              <Button
                leftSection={<Upload size={15} />}
                disabled={!!fixed}
                title={fixed || undefined}
              >
                Upload
              </Button>
            </ActionMenu>
          </ForEditors>
        )}
      </ItemBar>
      <Tabs
        className="fill"
        value={shown}
        keepMounted={false}
        onChange={(next) =>
          navigate(paths.folder(key, item.id, next === "files" ? "" : (next ?? "")))
        }
      >
        <ItemTabList names={Object.keys(pages)} />
        <Tabs.Panel
          value={shown}
          className={shown === "files" || shown === "partitions" ? "fill" : "page"}
        >
          {pages[shown]}
        </Tabs.Panel>
      </Tabs>
      <JobDrawer folded />
    </>
  );
}
