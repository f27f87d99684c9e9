name: Tests
on: [push, pull_request]
permissions:
  contents: read
jobs:
  tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # The runner has PostgreSQL and Chromium already.
      - run: sudo apt-get update && sudo apt-get install --yes redis-server
      - run: scripts/test
