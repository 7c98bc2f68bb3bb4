"""The task record, τ-bench formats, and all that passes judgement on tasks and agents."""
