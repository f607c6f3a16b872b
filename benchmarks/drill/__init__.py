"""Approved writes against a CRM behind a faulty proxy, while workers are killed and people edit records."""
