#!/usr/bin/env bash
# The layering check passes a sound tree, and names the place of each kind of fault.
set -euo pipefail

check=$(cd "$(dirname "$0")/../.." && pwd)/.ci/layering
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# add FILE HEADER
add() {
    mkdir -p "$(dirname "$1")"
    echo "#include $2" >>"$1"
}

# must_refuse FILE HEADER MESSAGE
must_refuse() {
    rm -rf faulty
    cp -r sound faulty
    add "faulty/$1" "$2"
    if "$check" faulty >/dev/null 2>complaints || ! grep -qF -e "$3" complaints; then
        echo "$1 with $2: expected '$3', but got '$(<complaints)'" >&2
        exit 1
    fi
}

add sound/base/a.h '<sys/mman.h>'
add sound/scene/a.c '"base/a.h"'
add sound/render/walk/a.h '"render/simd/a.h"'
add sound/render/shade/a.h '"render/walk/a.h"'
add sound/render/shade/a.c '"render/shade/a.h"'
add sound/render/a.c '"render/shade/a.h"'
[[ $("$check" sound) == 'layering: render/simd render/walk render/shade render' ]]

must_refuse base/a.h '"scene/a.h"' 'src/base/a.h:2: base/ may not include scene/a.h'
must_refuse scene/deep/b.cpp '<render/a.h>' 'src/scene/deep/b.cpp:1: scene/ may not include render/a.h'
must_refuse base/b.c '"../scene/a.h"' 'src/base/b.c:1: name ../scene/a.h by its path'
must_refuse stray/a.c '"base/a.h"' 'src/stray/ has no place'
must_refuse render/simd/a.h '"render/shade/a.h"' 'src/render/simd/a.h:1: includes render/shade/a.h'
must_refuse render/walk/b.c '"render/a.h"' 'src/render/walk/b.c:1: includes render/a.h'
