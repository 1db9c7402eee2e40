"""The only code that touches gradebook.db."""
