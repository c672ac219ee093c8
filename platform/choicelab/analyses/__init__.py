"""Fits and reports of live studies, made on the worker."""
