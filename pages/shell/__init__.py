"""What surrounds every page: the server, a visitor's state, and safe text."""
