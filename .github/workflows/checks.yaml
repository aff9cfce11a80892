name: checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, since Ubuntu has Chromium only as a snap. Slurm needs an init process, and a
    # host name on loopback.
    container:
      image: python:3.11-bookworm
      options: --init --hostname localhost
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
