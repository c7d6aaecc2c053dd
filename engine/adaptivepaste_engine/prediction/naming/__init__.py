"""The naming network, which suggests names for a new variable."""
