"""Tables 1–5 and 10, and our own tables and figures of the corpus, from the census."""
