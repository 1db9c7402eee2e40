"""What students handed in: finding their notebooks, repairing them, and keeping each attempt."""
