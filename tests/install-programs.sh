#!/bin/sh
# Installs the programs that tests run, from Debian's packages, if this user may.
# Otherwise the tests that need one are skipped and say so; with CI set, they fail.
set -eu

has() { command -v "$1" >/dev/null; }
has_browser() { has chromium || has chromium-browser || has google-chrome; }

missing=""
has redis-server || has valkey-server || missing="$missing redis-server"
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || has initdb || missing="$missing postgresql"
has java || missing="$missing default-jre-headless"

if [ "$(id -u)" != 0 ] || ! has apt-get; then
  has chromium-headless-shell || has_browser || missing="$missing chromium"
  [ -z "$missing" ] || echo "Some tests will be skipped. To run them all, install:$missing" >&2
  exit 0
fi

[ -n "$missing" ] || ! has chromium-headless-shell || exit 0
apt-get update -qq
# The tests prefer the shell, which is quicker, but not every distribution packages it.
if apt-cache show chromium-headless-shell >/dev/null 2>&1; then
  has chromium-headless-shell || missing="$missing chromium-headless-shell"
else
  has_browser || missing="$missing chromium"
fi
# shellcheck disable=SC2086
DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $missing >/dev/null
