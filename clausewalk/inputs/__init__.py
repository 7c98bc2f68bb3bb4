"""Opening what a command is given, and joining it with the pack and rows that go with it."""
