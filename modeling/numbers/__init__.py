"""The number studies: what estimation, discrimination and risky choice share, and their theory."""

PAPER = "Prat-Carrabin and Woodford, Endogenous precision of the number sense (eLife 101277)"
