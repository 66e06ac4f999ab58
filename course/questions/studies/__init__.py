"""The studies: for each, a way to sample a real data set, and the questions about it."""
