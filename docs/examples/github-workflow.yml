# Save as .github/workflows/stilltrue.yml, with OWNER and REV naming your copy of stilltrue.
name: stilltrue

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write # only for the SARIF upload

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # citations are graded against history
          persist-credentials: false

      - uses: OWNER/stilltrue@REV
        with:
          # Fail on what this pull request or push adds. Remove it to fail on everything.
          since: ${{ github.event.pull_request.base.sha || github.event.before }}
          sarif-file: stilltrue.sarif

      - if: ${{ !cancelled() && hashFiles('stilltrue.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: stilltrue.sarif
