"""Markdown, maths, code and pictures as HTML that runs nothing and fetches nothing."""
