"""What happens between a call and its seller: the message, the day's wait, and merging tasks."""
