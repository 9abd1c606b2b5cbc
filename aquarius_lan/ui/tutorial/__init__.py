"""The tutorial without its screen: the `lessons`, and a `scripted` stand-in for a session."""
