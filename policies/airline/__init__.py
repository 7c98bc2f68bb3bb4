"""The airline pack: the facts of the τ³ airline policy, and tools that behave like τ²-bench's."""
