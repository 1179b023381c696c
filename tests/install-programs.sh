#!/bin/sh
# Installs the programs that tests run, from Debian's packages, if this user may.
# Otherwise the tests that need one are skipped and say so; with CI set, they fail.
set -eu

missing=""
has() { command -v "$1" >/dev/null; }
has chromium || has chromium-browser || has google-chrome || missing="$missing chromium"
has redis-server || has valkey-server || missing="$missing redis-server"
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || has initdb || missing="$missing postgresql"
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ] && has apt-get; then
  apt-get update -qq
  # shellcheck disable=SC2086
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $missing >/dev/null
else
  echo "Some tests will be skipped. To run them all, install:$missing" >&2
fi
