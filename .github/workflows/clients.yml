# The agent clients change every week. This shows when one no longer hears what repomem sends.
name: Newest clients

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  client:
    strategy:
      fail-fast: false
      matrix:
        client: [claude-code, codex, copilot, copilot-gpt, gemini, kimi, opencode, opencode-gpt]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Let the tests make a network namespace
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test-clients ARGS="--newest --client $CLIENT"
        env:
          CLIENT: ${{ matrix.client }}
