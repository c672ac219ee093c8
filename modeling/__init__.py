"""The science: tidy tables in, results out. Nothing here imports Django."""
