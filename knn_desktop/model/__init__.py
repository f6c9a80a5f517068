"""The document that the user sets up, and every result as a plain function of it. Nothing here knows Qt."""
