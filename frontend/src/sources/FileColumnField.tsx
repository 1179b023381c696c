import { Checkbox, TextInput } from "@mantine/core";
import { useState } from "react";
import { ApiError } from "../api/client";
import type { FilesDraft, ReadSettings } from "./preview";

const FILE_COLUMN = "file_name";

interface Props {
  source: FilesDraft;
  error: Error | null;
  onChange: (settings: ReadSettings) => void;
}

export function FileColumnField({ source, error, onChange }: Props) {
  const [blank, setBlank] = useState(false);
  const name = source.file_column;
  return (
    <>
      <Checkbox
        label="Add a column with each row's file name"
        checked={!!name}
        onChange={(event) => onChange({ file_column: event.target.checked ? FILE_COLUMN : null })}
      />
      {name && (
        <TextInput
          aria-label="Column for the file name"
          maxLength={255}
          placeholder={FILE_COLUMN}
          value={blank && name === FILE_COLUMN ? "" : name}
          error={
            error instanceof ApiError &&
            error.field === "source.file_column" &&
            "Another column has this name."
          }
          onChange={({ target: { value } }) => {
            setBlank(!value.trim());
            onChange({ file_column: value.trim() ? value : FILE_COLUMN });
          }}
        />
      )}
    </>
  );
}
