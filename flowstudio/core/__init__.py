"""The rules, as values and functions over them: no Django and no I/O."""
