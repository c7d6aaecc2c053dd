"""Static analysis of the file and the snippet: syntax, scopes, control flow and slots."""
