"""What airline customers ask for, one flow a file."""
