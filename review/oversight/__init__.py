"""What managers and admins look at and change, below the pages and the API."""
