import { Group, NumberInput, PasswordInput, Select, TagsInput, TextInput } from "@mantine/core";
import { type Mail, PORTS } from "./destinations";

const SECURITIES = [
  { value: "starttls", label: "STARTTLS" },
  { value: "tls", label: "TLS" },
  { value: "none", label: "None" },
] as const;

interface Props {
  mail: Mail;
  onChange: (mail: Mail) => void;
  errorAt: (field: string) => string | undefined;
  hasPassword: boolean;
}

export function MailFields({ mail, onChange, errorAt, hasPassword }: Props) {
  const text = (key: "host" | "user" | "sender") => ({
    value: mail[key],
    error: errorAt(`destination.${key}`),
    autoComplete: "off",
    spellCheck: false,
    onChange: (event: { target: { value: string } }) =>
      onChange({ ...mail, [key]: event.target.value.trim() }),
  });
  const passwordError = errorAt("destination.password");
  const keeps = hasPassword && mail.user;
  return (
    <>
      <Group gap="sm" align="start" wrap="nowrap">
        <TextInput label="Host" placeholder="smtp.example.com" flex={1} {...text("host")} />
        <Select
          label="Encryption"
          w={130}
          data={SECURITIES}
          allowDeselect={false}
          value={mail.security}
          onChange={(security) => security && onChange({ ...mail, security })}
        />
        <NumberInput
          label="Port"
          w={102}
          min={1}
          max={65535}
          hideControls
          allowDecimal={false}
          allowNegative={false}
          placeholder={String(PORTS[mail.security])}
          error={errorAt("destination.port")}
          value={mail.port ?? ""}
          onChange={(port) => onChange({ ...mail, port: Number(port) || null })}
        />
      </Group>
      <Group gap="sm" align="start" grow>
        <TextInput label="User" placeholder="None" {...text("user")} />
        <PasswordInput
          label="Password"
          autoComplete="new-password"
          placeholder={passwordError ? undefined : keeps ? "Unchanged" : "None"}
          description={mail.user && mail.security === "none" && "It will be sent unencrypted"}
          inputWrapperOrder={["label", "input", "description", "error"]}
          error={passwordError}
          value={mail.password ?? ""}
          onChange={(event) => onChange({ ...mail, password: event.target.value || null })}
        />
      </Group>
      <TextInput label="Sender" placeholder="studio@example.com" {...text("sender")} />
      <TagsInput
        label="Default recipients"
        description="They get the test, and the reports of scenarios that name nobody else"
        placeholder={mail.recipients.length ? undefined : "ada@example.com"}
        splitChars={[",", ";", " "]}
        error={errorAt("destination.recipients")}
        value={mail.recipients}
        onChange={(recipients) => onChange({ ...mail, recipients })}
      />
    </>
  );
}
