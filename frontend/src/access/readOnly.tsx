/** What keeps a page from offering edits that the server would refuse. */
import { UnstyledButton } from "@mantine/core";
import { type ComponentProps, createContext, type ReactNode, use } from "react";
import { useGraph } from "../flow/queries";
import "./access.css";

export function ForEditors({ children }: { children: ReactNode }) {
  return useGraph().editable && children;
}

const Locked = createContext(false);

/** For what a disabled fieldset does not reach, such as a code editor. */
export const useLocked = () => use(Locked);

/** For a viewer, or if `locked`, its fields show their values and its buttons are gone. */
export function Editable({ locked, children }: { locked?: boolean; children: ReactNode }) {
  if (useGraph().editable && !locked) return children;
  return (
    <Locked value>
      <fieldset disabled className="read-only">
        {children}
      </fieldset>
    </Locked>
  );
}

type OpenerProps = Omit<ComponentProps<"span">, "ref" | "onClick"> & { onClick: () => void };

/** A button that only shows or hides something, and so works in a locked form too. */
export function Opener(props: OpenerProps) {
  if (!useLocked()) return <UnstyledButton {...props} />;
  return (
    <UnstyledButton
      {...props}
      component="span"
      role="button"
      tabIndex={0}
      aria-keyshortcuts={undefined}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        props.onClick();
      }}
    />
  );
}
