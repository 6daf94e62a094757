"""A plan in the words of other tools. Nothing is decided here."""
