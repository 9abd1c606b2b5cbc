"""Finding each other, agreeing on one log, and playing one laptop's part in it."""
