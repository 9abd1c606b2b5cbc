"""Who is there, who has gone, and who is being waited for."""
