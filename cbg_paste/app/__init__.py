"""A request in, a result out. Nothing here parses arguments or prints."""
