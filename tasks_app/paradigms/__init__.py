"""The task half of each paradigm, and the parts that it is declared with. No Django here."""
