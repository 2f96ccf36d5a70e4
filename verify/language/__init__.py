"""The syntax tree of statements, the `.proof` reader, and printers."""
