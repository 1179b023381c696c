"""What a change of schema does downstream. Nothing here runs or stores anything."""
