"""Running scenarios: their runs, what starts them, and who hears of them."""
