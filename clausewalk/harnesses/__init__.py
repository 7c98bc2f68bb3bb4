"""Running agents on a run's tasks in Inspect AI and in verifiers. Each is an extra, imported when used."""
