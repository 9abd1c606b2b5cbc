"""How the deck is sealed, shuffled and opened card by card."""
