"""The six homeworks, one for each pair of lessons."""
