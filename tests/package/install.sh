#!/usr/bin/env bash
# install.sh BUILD_DIR: installs a finished build, moves the tree elsewhere, and checks it there.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/moved"
"$(dirname "$0")/check-tree.sh" "$work/moved"
