"""τ-bench formats, in and out."""
