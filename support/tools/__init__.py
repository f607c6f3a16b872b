"""The support agent's tools, one in each file."""
