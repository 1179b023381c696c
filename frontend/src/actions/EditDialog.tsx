import type { ComponentProps } from "react";
import { type Edit, useSave } from "../flow/editing";
import { FormDialog } from "../shell/FormDialog";

interface Props extends Omit<ComponentProps<typeof FormDialog>, "onSubmit"> {
  edit: () => Edit | Promise<Edit>;
  onSaved?: () => void;
}

/** A dialog that makes one change to the Flow, and stays open if that is refused. */
export function EditDialog({ edit, onSaved, ...props }: Props) {
  const { save, error, busy } = useSave();
  async function onSubmit() {
    if (!(await save(edit()))) return;
    props.onClose();
    onSaved?.();
  }
  return <FormDialog {...props} {...{ onSubmit, busy }} error={error ?? props.error} />;
}
