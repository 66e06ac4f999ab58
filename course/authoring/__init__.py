"""Tools for those who write the lessons: refreshing stored outputs, and auditing them."""
