"""The subcommands of `triarch`, each in a module of the same name."""
