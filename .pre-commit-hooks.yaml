- id: docathon-lint
  name: docathon lint
  description: Check reStructuredText and Markdown pages.
  entry: docathon lint
  language: python
  files: \.(rst|rest|md|txt)$
  require_serial: true
