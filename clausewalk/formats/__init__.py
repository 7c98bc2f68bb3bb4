"""Outside formats: other people's files in, and exports out."""
