"""How the laptops agree on one log."""
