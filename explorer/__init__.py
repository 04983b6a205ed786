"""The command line, the terminal app and its web server. They draw values and decide nothing."""
