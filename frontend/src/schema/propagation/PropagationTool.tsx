import "./propagation.css";
import { Button, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { Waypoints } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { Link, Navigate, useLocation, useSearchParams } from "react-router";
import { useMarks } from "../../canvas/marks";
import { useGraph } from "../../flow/queries";
import { showJob } from "../../live/store";
import { FormDialog } from "../../shell/FormDialog";
import { ErrorNotice } from "../../shell/Notice";
import { notifyError } from "../../shell/notify";
import { Placeholder, Waiting } from "../../shell/Placeholder";
import { paths } from "../../shell/paths";
import { ToolPanel } from "../ToolPanel";
import { useCloseTool } from "../toolAddress";
import { OFFER } from "./entry";
import { Footer } from "./Footer";
import { Renames } from "./Renames";
import { marksOf, type Report, stopsOf } from "./report";
import { closePropagation, resumeOrStart, useControls, useReport } from "./requests";
import { StopList } from "./StopList";
import { Summary } from "./Summary";

const TITLE = "Propagate schema";

/** Once it has begun, its number joins the address, so that a reload shows the same one. */
export function PropagationTool() {
  const [search] = useSearchParams();
  const [from, number] = [search.get("from") ?? "", Number(search.get("number"))];
  useEffect(() => void notifications.hide(OFFER), []);
  return Number.isSafeInteger(number) && number > 0 ? (
    <Begun key={number} {...{ from, number }} />
  ) : (
    <Beginning from={from} />
  );
}

function Frame({ from, children }: { from: string; children: ReactNode }) {
  return (
    <ToolPanel title={TITLE} subtitle={`From ${useGraph().nameOf(from)}`}>
      {children}
    </ToolPanel>
  );
}

function Beginning({ from }: { from: string }) {
  const { key } = useGraph();
  // Outside the project's keys, since no event may start it again.
  const { data, error, refetch } = useQuery({
    queryKey: ["beginning", key, from, useLocation().key],
    queryFn: () => resumeOrStart(key, from),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  return (
    <Frame from={from}>
      {data && (
        <Navigate to={paths.tool(key, "propagate", { from, number: `${data.id}` })} replace />
      )}
      {error ? (
        <Placeholder title="It cannot start" text={error.message}>
          <Button variant="default" onClick={() => refetch()}>
            Try again
          </Button>
        </Placeholder>
      ) : (
        <Waiting />
      )}
    </Frame>
  );
}

function Begun({ from, number }: { from: string; number: number }) {
  const graph = useGraph();
  const { data: report, error } = useReport(number);
  if (report && report.state !== "closed") return <Panel {...{ number, report, error }} />;
  return (
    <Frame from={from}>
      {report || error ? (
        <Placeholder
          icon={Waypoints}
          title={report ? "This propagation is closed" : "It cannot be shown"}
          text={report ? "What was accepted stays." : error?.message}
        >
          {graph.node(from) && (
            <Button component={Link} to={paths.tool(graph.key, "propagate", { from })} replace>
              Start again
            </Button>
          )}
        </Placeholder>
      ) : (
        <Waiting />
      )}
    </Frame>
  );
}

function Panel({ number, report, error }: { number: number; report: Report; error: Error | null }) {
  const graph = useGraph();
  const controls = useControls(number, report);
  const stops = useMemo(() => stopsOf(report), [report]);
  useMarks(useMemo(() => marksOf(stops), [stops]));

  // The drawer finds running jobs by itself, but would miss one that ends at once.
  const job = report.jobs.at(-1);
  const seen = useRef(job);
  useEffect(() => {
    if (job !== undefined && job !== seen.current) showJob(job);
    seen.current = job;
  }, [job]);

  const leave = useCloseTool();
  const [asking, setAsking] = useState(false);
  function close() {
    closePropagation(graph.key, number).catch(notifyError);
    leave();
  }

  const parts = { report, stops, controls };
  return (
    <ToolPanel
      title={TITLE}
      subtitle={`From ${graph.nameOf(report.node)}`}
      close={report.state === "running" ? () => setAsking(true) : close}
      footer={<Footer {...parts} onDone={close} />}
    >
      <ErrorNotice error={error} />
      <Summary {...parts} />
      <Renames {...parts} />
      <StopList {...parts} />
      {asking && (
        <FormDialog
          title="Stop the propagation?"
          submit="Stop and close"
          danger
          onSubmit={close}
          onClose={() => setAsking(false)}
        >
          <Text>Closing it aborts its job. What was accepted stays.</Text>
        </FormDialog>
      )}
    </ToolPanel>
  );
}
