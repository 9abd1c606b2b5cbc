"""All that a player sees and types. Only this package words anything."""
