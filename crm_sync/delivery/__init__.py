"""The worker's side of the outbox: `protocol` takes each write through one of the operations."""
