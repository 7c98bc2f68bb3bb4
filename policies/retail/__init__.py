"""The retail pack: an online shop's orders, returns and exchanges, on τ-bench's retail tools."""
