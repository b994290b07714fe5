"""Attributes that no site gives: the reader's labels, and estimates from titles."""
