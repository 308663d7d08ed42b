"""The command line: it parses a request, draws its view, and spells its actions."""
