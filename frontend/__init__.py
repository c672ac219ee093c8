"""The participant's player: ES modules, served as they are from this folder."""
