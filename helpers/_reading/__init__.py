"""How `read_table` gets from a user's file to a DataFrame.

A table is one block of like rows. `files` opens the file as delimited text, `block` finds where the
table starts, `grid` parses its rows, `rows` finds where they end, `intruders` refuses those that do
not belong, and `column_types` gives each column the type that its cells share.
"""
