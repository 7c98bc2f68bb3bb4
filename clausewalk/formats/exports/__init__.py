"""Exports for τ²-bench, the first τ-bench and data sets."""
