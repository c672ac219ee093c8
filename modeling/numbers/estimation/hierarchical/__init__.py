"""The hierarchical model of estimates (E7), which needs the extra `hierarchical`."""
