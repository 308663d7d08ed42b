"""Messages to blocks: where each one stands, and in which frame. Nothing here judges."""
