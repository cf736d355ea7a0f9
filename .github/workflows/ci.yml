name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The runner's MySQL conflicts with MariaDB, and the script removes no package.
      - run: sudo apt-get remove --yes 'mysql-server*' 'mysql-client*'
      - run: ./scripts/test --require-bench
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: logs
          include-hidden-files: true
          path: |
            ~/.cache/erpnext_chatbot/logs
            ~/.cache/erpnext_chatbot/sites/*/logs
