"""What the notebooks show of the run records: tables, each with a computed sentence on what to see in it."""
