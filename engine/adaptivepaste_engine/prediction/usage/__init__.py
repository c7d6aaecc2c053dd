"""Features that describe how a name is used, shared by the wiring and naming networks."""
