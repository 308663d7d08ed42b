"""A result to a view: headline, sections and actions, as data that any front end can draw."""
