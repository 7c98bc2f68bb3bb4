"""Scoring agents: their pass rates, the clauses that they broke, and how they compare."""
