import { Group, NumberInput, Select, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { Address } from "./addresses";

const SSL_MODES = [
  { value: "disable", label: "Disable: never encrypt" },
  { value: "allow", label: "Allow: if the server insists" },
  { value: "prefer", label: "Prefer: if the server can" },
  { value: "require", label: "Require: always encrypt" },
  { value: "verify-ca", label: "Verify the certificate" },
  { value: "verify-full", label: "Verify certificate and host" },
] as const;

interface Props {
  address: Address;
  onChange: (address: Address) => void;
  errorAt: (field: string) => string | undefined;
  /** The field for the password, where the database has one. */
  password: ReactNode;
}

export function AddressFields({ address, onChange, errorAt, password }: Props) {
  const text = (key: string, value: string) => ({
    value,
    error: errorAt(`address.${key}`),
    autoComplete: "off",
    spellCheck: false,
    onChange: (event: { target: { value: string } }) =>
      onChange({ ...address, [key]: event.target.value }),
  });
  if (address.type === "sqlite") {
    return (
      <TextInput
        label="Path"
        description="The database's file on the server"
        placeholder="/srv/data/shop.db"
        {...text("path", address.path)}
      />
    );
  }
  if (address.type === "url") {
    return (
      <>
        <TextInput
          label="SQLAlchemy URL"
          description="The database's driver must be installed on the server"
          placeholder="mysql+pymysql://user@db.example.com:3306/shop"
          {...text("url", address.url)}
        />
        {password}
      </>
    );
  }
  return (
    <>
      <Group gap="sm" align="start" wrap="nowrap">
        <TextInput
          label="Host"
          placeholder="db.example.com"
          flex={1}
          {...text("host", address.host)}
        />
        <NumberInput
          label="Port"
          w={110}
          min={1}
          max={65535}
          hideControls
          allowDecimal={false}
          allowNegative={false}
          error={errorAt("address.port")}
          value={address.port || ""}
          onChange={(port) => onChange({ ...address, port: Number(port) })}
        />
      </Group>
      <Group gap="sm" align="start" grow>
        <TextInput label="Database" {...text("database", address.database)} />
        <Select
          label="SSL mode"
          data={SSL_MODES}
          allowDeselect={false}
          value={address.ssl_mode}
          onChange={(mode) => mode && onChange({ ...address, ssl_mode: mode })}
        />
      </Group>
      <Group gap="sm" align="start" grow>
        <TextInput label="User" {...text("user", address.user)} />
        {password}
      </Group>
    </>
  );
}
