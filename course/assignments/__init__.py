"""Assignments as data: their notebooks, cells and questions."""
