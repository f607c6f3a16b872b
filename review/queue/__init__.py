"""What waits for a person: its order, filters, claims, forms and daily digest."""
