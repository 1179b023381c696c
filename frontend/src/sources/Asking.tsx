import { Button } from "@mantine/core";
import { Check, CircleCheck, CircleHelp } from "lucide-react";
import type { ReactNode } from "react";
import "./sources.css";

export interface Choice {
  label: string;
  chosen?: boolean;
  choose: () => void;
}

interface Props {
  text: string;
  /** Shown until it is answered. */
  reason?: string;
  choices: Choice[];
  busy?: boolean;
  /** Further choices. */
  children?: ReactNode;
}

/** A question that one click answers. */
export function Asking({ text, reason, choices, busy, children }: Props) {
  const answered = choices.some((each) => each.chosen);
  const Icon = answered ? CircleCheck : CircleHelp;
  return (
    <fieldset className="asking" aria-label={text} data-answered={answered} disabled={busy}>
      <div className="asked">
        <Icon size={16} role="img" aria-label={answered ? "Answered" : "Open question"} />
        <div className="message">
          <b>{text}</b>
          {!answered && reason && <div className="muted">{reason}</div>}
        </div>
      </div>
      <div className="choices">
        {choices.map(({ label, chosen, choose }) => (
          <Button
            key={label}
            size="xs"
            variant={chosen ? "light" : "default"}
            aria-pressed={chosen}
            leftSection={chosen && <Check size={13} />}
            title={label}
            onClick={choose}
          >
            <span className="ellipsis">{label}</span>
          </Button>
        ))}
        {children}
      </div>
    </fieldset>
  );
}
