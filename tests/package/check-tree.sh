#!/usr/bin/env bash
# check-tree.sh PREFIX [zsh] [fish]: uses everything that is installed there, as people and their desktops would.
# The completions for those two shells are checked only when they are named.
set -euo pipefail
trap 'echo "check-tree.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR

prefix=$1
example=$(cd "$(dirname "$0")/example" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >'a model.obj'
# A triangle that needs Assimp, for the program and the library to find their helper.
printf '%s\n' AC3Db 'MATERIAL "" rgb 1 1 1 amb 0 0 0 emis 0 0 0 spec 0 0 0 shi 0 trans 0' 'OBJECT poly' 'numvert 3' '0 0 0' \
    '1 0 0' '0 1 0' 'numsurf 1' 'SURF 0x0' 'mat 0' 'refs 3' '0 0 0' '1 0 0' '2 0 0' 'kids 0' >face.ac

check_program() {
    env -i "$prefix/bin/swoop" --scene robot --resolution 64,48 --output robot.png
    [[ $(file robot.png) == *'PNG image data, 64 x 48'* ]]

    ln -s "$prefix/bin/swoop" linked
    env -i ./linked face.ac --info >/dev/null
    mkdir -p all/by/itself
    cp "$prefix/bin/swoop" all/by/itself
    [[ $(all/by/itself/swoop face.ac --info 2>&1 || true) == *'needs libexec/swoop/swoop-assimp, which is missing'* ]]
}

check_library() {
    local library flags
    library=$(find "$prefix" -name libswoop.so)
    nm -D --defined-only "$library" | awk '$3 !~ /^swoop_/ { print "exported: " $3; bad = 1 } END { exit bad }'

    read -ra flags < <(PKG_CONFIG_PATH=${library%/*}/pkgconfig pkg-config --cflags --libs swoop)
    cc -std=c99 -Wall -Wextra -Werror -pedantic "$example/example.c" "${flags[@]}" -o by-pkg-config
    c++ -x c++ -Wall -Wextra -Werror -fsyntax-only "$prefix/include/swoop.h"
    env -i LD_LIBRARY_PATH="${library%/*}" ./by-pkg-config 'a model.obj' >first.pam
    env -i LD_LIBRARY_PATH="$(realpath --relative-to=. "${library%/*}")" ./by-pkg-config face.ac >/dev/null
    # The corner is the background, and the model has another colour.
    [[ $(tail -c 4 first.pam | od -An -tx1) == ' ff ff ff ff' ]]
    (($(tail -c $((640 * 480 * 4)) first.pam | tr -d '\377' | wc -c) > 10000))

    cmake -S "$example" -B by-cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build by-cmake >/dev/null
    by-cmake/example 'a model.obj' | cmp - first.pam
    [[ $(by-cmake/example absent.obj 2>&1 || true) == 'absent.obj: No such file or directory' ]]
}

# Like a file manager's sandbox, it has no display, no home and no other variables.
check_thumbnailer() {
    local words
    read -ra words < <(sed -n 's/^Exec=//p' "$prefix/share/thumbnailers/swoop.thumbnailer")
    words=("${words[@]//%s/128}")
    words=("${words[@]//%o/thumbnail}")
    env -i PATH="$prefix/bin" "${words[@]//%i/a model.obj}"
    [[ $(file thumbnail) == *'PNG image data, 128 x 128, 8-bit/color RGBA'* ]]

    truncate -s 20G huge.stl
    [[ $(env -i PATH="$prefix/bin" "${words[@]//%i/huge.stl}" 2>&1 || true) == *'huge.stl: '*MiB* ]]
}

check_desktop() {
    local entry=$prefix/share/applications/swoop.desktop type types
    desktop-file-validate "$entry"
    [[ -s $prefix/share/icons/hicolor/scalable/apps/swoop.svg ]]

    # Every type that the entry claims is one that we or the system define.
    mkdir -p data/mime/packages
    cp "$prefix/share/mime/packages/swoop.xml" /usr/share/mime/packages/freedesktop.org.xml data/mime/packages
    PKGSYSTEM_ENABLE_FSYNC=0 XDG_DATA_HOME=$PWD/data update-mime-database "$PWD/data/mime"
    IFS=';' read -ra types < <(sed -n 's/^MimeType=//p' "$entry")
    [[ " ${types[*]} " == *' model/stl '* && " ${types[*]} " != *' image/png '* ]]
    for type in "${types[@]}"; do
        grep -qFw -e "$type" data/mime/types data/mime/aliases || {
            echo "no definition of $type" >&2
            return 1
        }
    done
}

check_man_page() {
    gzip -dcf "$prefix"/share/man/man1/swoop.1* | groff -man -ww -Tascii -P-cbou >page 2>complaints
    [[ ! -s complaints ]]
    grep -q -e '--camera-position X,Y,Z' page
}

# Prints what bash offers for the last of these words.
bash_offers() {
    bash -c 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _swoop; echo "${COMPREPLY[*]}"' \
        "$prefix/share/bash-completion/completions/swoop" swoop "$@"
}

check_bash() {
    [[ $(bash_offers --sha) == '--shard --shading --shadows' ]]
    [[ $(bash_offers --engine ra) == 'raster ray' && $(bash_offers --engine =) == 'raster span ray' ]]
    [[ $(bash_offers --engine = s) == span && $(bash_offers --output '') == '' ]]
}

check_zsh() {
    # shellcheck disable=SC2016 # for zsh to expand
    zsh -fc '_arguments() { print -l -- $@ }; source $0' "$prefix"/share/zsh/*/_swoop >specs
    grep -q '^--engine=\[.*\]:NAME:(raster span ray)$' specs
}

check_fish() {
    # shellcheck disable=SC2016 # for fish to expand
    HOME=$work fish --no-config -c 'source $argv[1]; complete -C "swoop --engine s"' \
        "$prefix/share/fish/vendor_completions.d/swoop.fish" >offers
    [[ $(cut -f 1 offers) == span ]]
}

for check in program library thumbnailer desktop man_page bash "${@:2}"; do
    "check_$check"
    echo "ok: $check"
done
