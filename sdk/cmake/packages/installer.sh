#!/bin/sh
# An operator package for Belay: this script, followed by a vendor tree as a tar archive.
set -eu

fail() {
  echo "[ERROR] $1" >&2
  exit 1
}

root=
for option in "$@"; do
  case $option in
    --install-path=/*) root=${option#*=} ;;
    --install-path=*) fail "--install-path must be absolute" ;;
    --quiet | --install-for-all | --force) ;;
    *) fail "unknown option '$option'. Usage: $0 [--install-path=FOLDER]" ;;
  esac
done
command -v belay >/dev/null || fail "this package is for Belay: source the toolkit's set_env.sh first"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM HUP
script_lines=$(grep -anm1 '^exit 0$' "$0" | cut -d: -f1)
tail -n "+$((script_lines + 1))" "$0" | tar -xzf - -C "$work" || fail "$0 is damaged"
belay package install "$work"/* ${root:+"$root"}
echo SUCCESS
exit 0
