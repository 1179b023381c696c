import { Avatar, Group, Menu, UnstyledButton, useMantineColorScheme } from "@mantine/core";
import {
  Activity,
  BookOpen,
  Check,
  Database,
  FolderLock,
  KeyRound,
  LogOut,
  RectangleEllipsis,
  Send,
  Users,
} from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Link } from "react-router";
import { PasswordDialog } from "../accounts/PasswordDialog";
import { useMe } from "../accounts/useMe";
import { csrfToken } from "../api/client";

export function Header({ children, status }: { children?: ReactNode; status?: ReactNode }) {
  return (
    <Group component="header" className="header" gap={22} wrap="nowrap">
      <Link to="/" className="brand">
        <img src="/static/icon.svg" alt="" width={22} height={22} />
        Flow Studio
      </Link>
      {children}
      <Group ml="auto" gap="md" wrap="nowrap">
        {status}
        <AccountMenu />
      </Group>
    </Group>
  );
}

const THEMES = [
  ["light", "Light"],
  ["dark", "Dark"],
  ["auto", "As the system"],
] as const;

function AccountMenu() {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const me = useMe();
  const signOut = useRef<HTMLFormElement>(null);
  const [changing, setChanging] = useState(false);
  return (
    <>
      {changing && <PasswordDialog onClose={() => setChanging(false)} />}
      <Menu position="bottom-end" width={200}>
        <Menu.Target>
          <UnstyledButton aria-label="Account">
            <Avatar size={28} color="blue" name={me.data?.username} />
          </UnstyledButton>
        </Menu.Target>
        <form ref={signOut} method="post" action="/sign-out/" hidden>
          <input type="hidden" name="csrfmiddlewaretoken" value={csrfToken} />
        </form>
        <Menu.Dropdown>
          <Menu.Label>Signed in as {me.data?.username}</Menu.Label>
          <Menu.Item
            onClick={() => setChanging(true)}
            leftSection={<RectangleEllipsis size={15} />}
          >
            {me.data?.has_password ? "Change password…" : "Set a password…"}
          </Menu.Item>
          <Menu.Item component={Link} to="/tokens" leftSection={<KeyRound size={15} />}>
            API tokens
          </Menu.Item>
          <Menu.Item component="a" href="/api/docs/" leftSection={<BookOpen size={15} />}>
            API reference
          </Menu.Item>
          <Menu.Item onClick={() => signOut.current?.submit()} leftSection={<LogOut size={15} />}>
            Sign out
          </Menu.Item>
          {me.data?.administrator && (
            <>
              <Menu.Divider />
              <Menu.Label>Administration</Menu.Label>
              <Menu.Item component={Link} to="/status" leftSection={<Activity size={15} />}>
                Status
              </Menu.Item>
              <Menu.Item component={Link} to="/accounts" leftSection={<Users size={15} />}>
                Accounts
              </Menu.Item>
              <Menu.Item component={Link} to="/connections" leftSection={<Database size={15} />}>
                Connections
              </Menu.Item>
              <Menu.Item component={Link} to="/channels" leftSection={<Send size={15} />}>
                Channels
              </Menu.Item>
              <Menu.Item
                component={Link}
                to="/allowed-folders"
                leftSection={<FolderLock size={15} />}
              >
                Allowed folders
              </Menu.Item>
            </>
          )}
          <Menu.Divider />
          <Menu.Label>Theme</Menu.Label>
          {THEMES.map(([scheme, label]) => (
            <Menu.Item
              key={scheme}
              aria-current={scheme === colorScheme}
              leftSection={<Check size={15} opacity={+(scheme === colorScheme)} />}
              onClick={() => setColorScheme(scheme)}
            >
              {label}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </>
  );
}
