"""The task record, which every stage reads or writes."""
