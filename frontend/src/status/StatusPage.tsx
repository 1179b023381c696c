import { useQuery } from "@tanstack/react-query";
import { AdministrationPage } from "../administration/AdministrationPage";
import { api, ok } from "../api/client";
import { ErrorNotice } from "../shell/Notice";
import { Waiting } from "../shell/Placeholder";
import { Disk } from "./Disk";
import { Queue } from "./Queue";
import { Workers } from "./Workers";

/** It belongs to no project, so no websocket tells it what changed. */
const REFRESH_MS = 2000;

export function StatusPage() {
  return (
    <AdministrationPage
      title="Status"
      about="Who runs the jobs of all projects, what waits, and how full the disk is."
    >
      <Sections />
    </AdministrationPage>
  );
}

function Sections() {
  const { data: status, error } = useQuery({
    queryKey: ["status"],
    queryFn: () => ok(api.GET("/api/v1/status/")),
    refetchInterval: REFRESH_MS,
  });
  // An earlier answer would show workers as alive that may not be.
  if (error) return <ErrorNotice error={error} />;
  if (!status) return <Waiting />;
  return (
    <>
      <Workers status={status} />
      <Queue status={status} />
      <Disk disk={status.disk} />
    </>
  );
}
