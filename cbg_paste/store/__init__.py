"""What we write to disk."""
