"""What all three front ends share: typed lines, this laptop's bots, the log and the score."""
