# Publishes the book. In the repository's settings, choose GitHub Actions as the source of Pages.
name: book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: book

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make mkdocs mkdocs-material
      - uses: actions/checkout@v4
      - run: make setup
      - run: make book
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build-make/book

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
