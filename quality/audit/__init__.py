"""The gate and the measures, turned on a finished task set."""
