"""The pipeline: split, graph, walk, authors, the loop and the run store."""
