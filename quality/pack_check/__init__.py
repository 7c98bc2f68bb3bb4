"""Is a pack sound, and true to its policy? The gate checks tasks against the rules; this checks the rules."""
