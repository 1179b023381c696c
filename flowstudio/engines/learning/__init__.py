"""Training and applying models. Only `reports` may be imported early: the rest loads slowly."""
