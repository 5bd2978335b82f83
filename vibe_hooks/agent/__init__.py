"""What we tell a coding agent, and when."""
