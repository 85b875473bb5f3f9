# A GitHub Actions workflow that rechecks a certificate every day. It expects pxrecall among the dependencies of your
# project, and the folder of a live `pxrecall certify` in certificate/. That folder holds the masked logs that it was
# made on, so commit it only where those may be read.
name: Recheck

on:
  schedule:
    - cron: "17 6 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two rechecks at once would each pay, and the cache would keep only one.
concurrency: recheck

jobs:
  recheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      # Earlier rechecks fill the certificate's report, and one that an outage stopped goes on. A new certificate has
      # another manifest, and starts with none.
      - uses: actions/cache/restore@v4
        id: rechecks
        with:
          path: certificate/recheck-*
          key: rechecks-${{ hashFiles('certificate/manifest.json') }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: rechecks-${{ hashFiles('certificate/manifest.json') }}-
      # Exit code 3 is `broken`, or pages that save nothing, and 4 is `undecided`. Either fails the job.
      - run: npx pxrecall recheck certificate --live --max-cost 2 --no-excerpts
        env:
          XAI_API_KEY: ${{ secrets.XAI_API_KEY }}
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: certificate/recheck-*
          key: ${{ steps.rechecks.outputs.cache-primary-key }}
      # The certificate's report, which lists its rechecks.
      - run: npx pxrecall report certificate --no-excerpts && cat certificate/report.md >> "$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() }}
