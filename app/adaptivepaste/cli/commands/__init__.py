"""The subcommands that run in a terminal, one per module, each with a `run_command` function."""
