"""Optional extras for a cell. `cell.Cell` says how one is called."""
