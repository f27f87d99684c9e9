name: Audit
on:
  push:
    paths: [requirements.txt]
  pull_request:
    paths: [requirements.txt]
  schedule:
    - cron: "17 4 * * 1"
permissions:
  contents: read
jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx run pip-audit --requirement requirements.txt --no-deps --disable-pip
