"""How a game ends, or stops being followed."""
