"""Countersign under load, as a team runs it: one benchmark for each figure in docs/performance.md."""
