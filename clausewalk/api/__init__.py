"""The work behind each command. Import it from `clausewalk`."""
