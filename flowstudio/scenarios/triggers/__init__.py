"""Starting scenarios by themselves: at the times of schedules, and when sources change."""
