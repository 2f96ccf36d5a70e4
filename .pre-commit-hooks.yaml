# A saved file can change the verdict of any claim that reads it, so the whole project is checked.
# The cache keeps that quick.
- id: littlestone
  name: littlestone
  description: Check the claims of the project's proof files and LaTeX.
  entry: littlestone check --project
  language: python
  pass_filenames: false
  always_run: true
