"""Messages to blocks and signs: where each one stands, and in which frame. Nothing here judges."""
