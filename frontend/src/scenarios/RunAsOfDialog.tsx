import { TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useGraph } from "../flow/queries";
import { FormDialog } from "../shell/FormDialog";
import { paths } from "../shell/paths";
import { startRun } from "./queries";
import type { Scenario } from "./types";

export function RunAsOfDialog({ scenario, onClose }: { scenario: Scenario; onClose: () => void }) {
  const { key, settings } = useGraph();
  const navigate = useNavigate();
  const [moment, setMoment] = useState("");
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => startRun(key, scenario.id, moment),
    onSuccess(run) {
      onClose();
      navigate(paths.run(key, scenario.id, run.id));
    },
  });
  return (
    <FormDialog
      title={`Run ${scenario.name} as of another time`}
      submit="Run"
      disabled={!moment}
      busy={isPending}
      onSubmit={mutate}
      {...{ error, onClose }}
    >
      <TextInput
        type="datetime-local"
        label={`As of, in ${settings.timezone}`}
        description="Keywords such as PREVIOUS_DAY count from this time."
        max="9999-12-31T23:59"
        data-autofocus
        value={moment}
        onChange={(event) => setMoment(event.target.value)}
      />
    </FormDialog>
  );
}
