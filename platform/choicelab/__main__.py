"""Lets `python -m choicelab` stand in for the command."""

from choicelab.cli import main

main()
