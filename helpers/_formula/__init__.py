"""Turning a formula and a table into a design. All contact with patsy is here."""
