"""What surrounds every page: the server, the session, and safe text."""
