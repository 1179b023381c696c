import { Button, Radio, Stack } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router";
import type { Place } from "../actions/edits";
import { useGraph } from "../flow/queries";
import { paths } from "../shell/paths";
import { isSeries, listFiles, nameFromFile, seriesOf } from "./fileNames";
import { NewSourceDialog } from "./NewSourceDialog";
import { arrived, useUploads } from "./useUploads";

interface Props {
  files: File[];
  place?: Place;
  onClose: () => void;
}

/** Makes one dataset of all the files, or goes through them to make one of each. */
export function UploadDialog({ files, place, onClose }: Props) {
  const { key } = useGraph();
  const navigate = useNavigate();
  const all = useUploads(files);
  const [together, setTogether] = useState(files.length > 1 && isSeries(files));
  const [step, setStep] = useState(0);
  const uploads = together ? all : all.slice(step, step + 1);
  const first = uploads[0]?.file.name ?? "";
  const stepping = !together && files.length > 1;
  const next = () => (together || step + 1 === files.length ? onClose() : setStep(step + 1));
  return (
    <NewSourceDialog
      key={step}
      title={`Import ${listFiles(uploads.map((each) => each.file))}${stepping ? ` (${step + 1} of ${files.length})` : ""}`}
      files={{ type: "upload", files: arrived(uploads) ?? [] }}
      suggestedName={nameFromFile((together && seriesOf(first)) || first)}
      aside={
        stepping && (
          <Button variant="subtle" px={8} onClick={next}>
            Skip this file
          </Button>
        )
      }
      onAdded={(id) => {
        next();
        navigate(paths.flow(key, id), { replace: true });
      }}
      {...{ uploads, place, onClose }}
    >
      {files.length > 1 && step === 0 && (
        <Radio.Group
          aria-label="What to make of the files"
          value={String(together)}
          onChange={(value) => setTogether(value === "true")}
        >
          <Stack gap={6}>
            <Radio value="true" label={`One dataset of all ${files.length} files`} />
            <Radio value="false" label="One dataset for each file" />
          </Stack>
        </Radio.Group>
      )}
    </NewSourceDialog>
  );
}
