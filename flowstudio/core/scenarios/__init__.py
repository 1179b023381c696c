"""What a scenario is made of, and the rules of its schedules."""
