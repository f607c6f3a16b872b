"""The support pages: conversations, articles and settings."""
