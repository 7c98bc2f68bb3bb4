"""All that passes judgement on tasks and agents."""
