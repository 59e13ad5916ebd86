"""Pure decisions over outcomes. Nothing here reads, writes or runs anything."""
