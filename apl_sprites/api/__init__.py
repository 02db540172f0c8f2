"""What games import. These are declarations: the compiler gives them their meaning."""
