"""Articles, and a ranked search over them that is the same on every database."""
