"""The workflow that turns a call into actions."""
