import type { Schemas } from "../api/types";
import type { Channel } from "./channels";

export type Mail = Required<Schemas["MailDestinationRequest"]>;
export type Destination = Mail | Required<Schemas["WebhookDestinationRequest"]>;

export const PORTS = { starttls: 587, tls: 465, none: 25 };

/** A secret of null keeps the stored one. */
export const BLANK: { [Type in Destination["type"]]: Extract<Destination, { type: Type }> } = {
  mail: {
    type: "mail",
    host: "",
    port: null,
    security: "starttls",
    user: "",
    password: null,
    sender: "",
    recipients: [],
  },
  webhook: { type: "webhook", url: null },
};

export const destinationOf = ({ mail }: Channel): Destination =>
  mail ? { ...BLANK.mail, ...mail } : BLANK.webhook;

export function describe({ mail }: Channel) {
  if (!mail) return "Webhook";
  const to = mail.recipients.length ? `, to ${mail.recipients.join(", ")}` : "";
  return `Mail · ${mail.host}:${mail.port ?? PORTS[mail.security]}${to}`;
}

/** The fields that are still empty, by the names that the server's errors use. */
export function unfilled(destination: Destination, saved?: Channel) {
  const needed =
    destination.type === "mail"
      ? { host: destination.host, sender: destination.sender }
      : { url: destination.url || saved?.type === "webhook" };
  return Object.entries(needed)
    .filter(([, value]) => !value)
    .map(([key]) => `destination.${key}`);
}
