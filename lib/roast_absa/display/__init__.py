"""Tables, figures and marked reviews, for notebooks and pages. Nothing here knows the paper."""
