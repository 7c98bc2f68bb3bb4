"""What any program needs: errors, files, JSON, CSV and threads. Nothing here knows a task or a policy."""
