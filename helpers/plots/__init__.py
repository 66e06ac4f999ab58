"""The pictures. Each function returns the Axes that it drew on."""
