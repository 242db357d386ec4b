#!/usr/bin/env bash
# Trains on generated auctions, then times the result against SCIP and HiGHS on fresh ones.
set -euo pipefail
PATH="$(cd "$(dirname "${BASH_SOURCE[0]}")/../build/bin" && pwd):$PATH"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export XDG_CACHE_HOME="$folder/cache" # Every time shown is measured now.

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

show dejamip generate auctions --size 100x500 -n 24 --seed 1 -o history
show dejamip generate auctions --size 100x500 -n 3 --seed 1000 -o today
show dejamip train history -o auctions.policy --budget 15s
show dejamip bench today --policy auctions.policy --tune-on history --time-limit 8 \
  --against untrained,scip,highs,tuned
