"""The steps of labelling a corpus: curating raw reviews, converting labels, and checking annotators."""
