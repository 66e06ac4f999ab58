"""The web edition: `pages` prepares the sources, and `building` hands them to Sphinx."""
