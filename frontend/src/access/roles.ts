import type { Role } from "../api/types";

export const ROLES: Record<Role, { label: string; hint: string }> = {
  viewer: { label: "Viewer", hint: "Explores and downloads, and changes nothing." },
  editor: { label: "Editor", hint: "Edits the Flow, builds and runs scenarios." },
  owner: { label: "Owner", hint: "Edits, manages the members, and can delete the project." },
};
