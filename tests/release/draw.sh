#!/usr/bin/env bash
# draw.sh PROGRAM NAME [FOLDER]: draws one picture of pictures/list.txt into FOLDER. Without a folder it replaces the
# reference, which is for a picture that was corrected on purpose: look at it, and say why in the commit.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
program=$(realpath "$(command -v "$1")")
output=$(realpath "${3:-$here/pictures}")/$2.png

row=$(grep "^$2 " "$here/pictures/list.txt") || {
    echo "draw.sh: pictures/list.txt has no '$2'" >&2
    exit 2
}
read -ra words <<<"$row"
cd "$here/models"
exec "$program" --no-config --resolution 128,96 --anti-aliasing none "${words[@]:2}" --output "$output"
