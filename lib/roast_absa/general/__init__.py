"""The shipped general model: its labelled reviews, and the training that makes it from them."""
