"""Authors turn the targets of a walk into a task."""
