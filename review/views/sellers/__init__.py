"""The page that a seller's message links to, and the admin's pages about sellers."""
