"""What several built-in checks read or work out alike. Nothing here declares a check."""
