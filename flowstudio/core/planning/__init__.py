"""From a build request to a plan, and from the same rules to the badges on the canvas."""
