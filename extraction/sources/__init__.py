"""Calls that arrive by themselves.

`polling` lists what each source has and stores a row for each recording; `fetching` turns one row into
calls. A source is a file here that fulfils `base.Connection`, and a line in `connections`.
"""
