#!/usr/bin/env bash
# Runs a kernel, then shows a race being caught and fixed. Needs `belay` on the PATH.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

heading() { printf '\n== %s\n' "$1"; }
show() {
  printf '$ %s\n' "$*"
  "$@" 2>&1
}

heading "An Ascend C kernel, compiled and run on this CPU"
show belay run add.asc

heading "This one also gives right numbers here, but it would race on the card"
status=0
show belay run scale.asc || status=$?
echo "exit status $status"
[ "$status" -eq 66 ]

heading "The fix that the report suggests"
grep --line-number --before-context=1 --after-context=4 '^#ifdef FIXED' scale.asc
show belay run -DFIXED scale.asc
