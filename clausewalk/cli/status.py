"""The name under which `gen export` imports the progress bar."""

from clausewalk.cli.progress import progress_bar

status_line = progress_bar
