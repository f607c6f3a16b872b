"""Every module here is imported at start, and registers a workflow. Its prompt lies beside it."""
