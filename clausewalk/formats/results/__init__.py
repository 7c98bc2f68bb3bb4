"""Agents' results, as harnesses and loggers save them."""
