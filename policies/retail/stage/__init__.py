"""Builds the rows of a scene, and the words that point at them."""
