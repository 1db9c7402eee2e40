"""Students' feedback pages and the class report."""
