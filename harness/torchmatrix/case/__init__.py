"""What runs: a documented failure, its workaround, or anyone's script."""
