# Publishes the static site on GitHub Pages. It follows GitHub's documentation, and is untried.
# First choose "GitHub Actions" under Settings > Pages > Source. Then run it from the Actions tab.
name: Publish the site

on:
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - id: pages
        uses: actions/configure-pages@v6
      - run: pip install .
      - run: mcmc-lab site public --site-url "$SITE_URL" --app-url "$APP_URL"
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
          APP_URL: ${{ vars.APP_URL }} # optional: a dashboard, for what needs Python
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
      - id: deployment
        uses: actions/deploy-pages@v5
