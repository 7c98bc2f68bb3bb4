"""From a policy document to a checked data pack."""
