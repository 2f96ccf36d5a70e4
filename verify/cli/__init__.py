"""The `littlestone` command: arguments into calls, a file for each subcommand."""
