"""Starts Limno and the real servers that it is tested against, all on 127.0.0.1."""
