"""Facts that are computed from the IR, without changing it."""
