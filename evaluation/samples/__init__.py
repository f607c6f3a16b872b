"""Samples: made from decisions, corrected by people, and exchanged as JSON Lines."""
