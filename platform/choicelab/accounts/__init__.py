"""Researchers: which studies they may see, and how they sign in."""
