"""The airline's rules, one flow a file."""
