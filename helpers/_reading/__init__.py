"""How `read_table` gets from a user's file to a DataFrame."""
