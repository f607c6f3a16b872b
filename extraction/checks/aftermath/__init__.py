"""Weighs the talk that follows a claim, where no one word shows that the claim was undone."""
