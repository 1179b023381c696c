"""What the names in a user's SQL stand for, and the edits that keep it so after a rename."""
