"""The pages of tasks, actions, policy and the audit log."""
