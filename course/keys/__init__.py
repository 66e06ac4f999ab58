"""Keys for the standard quantities, on any data. Exercises and homework both use them."""
