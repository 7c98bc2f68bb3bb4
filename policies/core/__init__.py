"""Clauses, tools, rules, requests and packs. Nothing here names a domain."""
