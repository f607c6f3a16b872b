"""One file for each check. A check reads a claim and the remarks on it, and yields findings."""
