"""Where a command runs: in a container or as a local process. Nothing outside this package knows which."""
