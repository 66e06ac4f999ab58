"""The instructor's half of homework: from a roster to grades, on nbgrader's gradebook."""
