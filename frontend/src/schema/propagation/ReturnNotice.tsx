import { Button, Group } from "@mantine/core";
import { Link } from "react-router";
import { useGraph } from "../../flow/queries";
import { Notice } from "../../shell/Notice";
import { leftOpen } from "./entry";

/** In the editor of a recipe, while a propagation is open. `fits` is whether it is saved and sound. */
export function ReturnNotice({ recipe, fits }: { recipe: string; fits: boolean }) {
  const to = leftOpen(useGraph().key, recipe);
  if (!to) return null;
  return (
    <Notice tone={fits ? "good" : "info"}>
      <Group justify="space-between" wrap="nowrap">
        {fits
          ? "This recipe is saved, and fits its inputs as they are now."
          : "A propagation is open. It goes on from what you save here."}
        <Button
          component={Link}
          to={to}
          size="compact-sm"
          variant={fits ? "filled" : "default"}
          flex="none"
        >
          Back to the propagation
        </Button>
      </Group>
    </Notice>
  );
}
