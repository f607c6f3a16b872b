"""Who is on a call: sides from the company's domains, the host, and speakers who were identified before."""
