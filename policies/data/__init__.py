"""Data packs: a domain stated in pack.toml, with SQL for its conditions and no code.

The files here are the run-time half, which exports ship, so they import only pydantic and the core.
`tasks` holds what writes tasks from a pack.
"""
