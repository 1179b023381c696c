import { Anchor } from "@mantine/core";
import { Link } from "react-router";
import { useMe } from "../accounts/useMe";
import { Notice } from "../shell/Notice";

export function NoWorker({ what }: { what: "job" | "run" }) {
  const administrator = useMe().data?.administrator;
  return (
    <Notice tone="warning" title="No worker is alive">
      This {what} waits, and goes on by itself when one comes.{" "}
      {administrator ? (
        <Anchor component={Link} to="/status" inherit underline="always">
          See the workers
        </Anchor>
      ) : (
        "If that takes long, tell an administrator."
      )}
    </Notice>
  );
}
