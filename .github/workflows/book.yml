name: Book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/discourse-nlg
            ~/.cache/huggingface
          key: downloads-${{ hashFiles('lib/discourse_nlg/common/checksums.txt') }}
      - run: make setup
      - run: .venv/bin/discourse-nlg fetch --models
      - run: .ci/run
      # The committed notebooks show the built-in corpus, and the explorer only the fetched test
      # sets that have an open licence. So the site may be published.
      - run: .venv/bin/discourse-nlg book --no-execute --corpus builtin
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
