"""A module per subcommand. They import the rest of Bellmark only when run, so that --help is quick."""
