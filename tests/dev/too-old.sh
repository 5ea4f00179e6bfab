#!/usr/bin/env bash
# On a system whose libraries are too old, ./dev names them before it installs or compiles anything.
set -euo pipefail
trap 'echo "too-old.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR
command -v dpkg >/dev/null || exit 77

dev=$(cd "$(dirname "$0")/../.." && pwd)/dev
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mock() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}
# shellcheck disable=SC2016 # for the mocks to expand
{
    mock sudo 'exec "$@"'
    mock flock 'shift; exec "$@"'
    mock cmake 'echo cmake >>calls'
    mock apt-get 'case "$*" in *update*) touch updated ;; *) echo install >>calls ;; esac'
    mock dpkg-query 'cat installed'
    # A new container knows of no package until its lists have been fetched.
    mock apt-cache '[ -e updated ] && sed -n "s/^$2 /  Candidate: /p" offered'
}

# try INSTALLED OFFERED: builds with these lines of "PACKAGE VERSION".
try() {
    rm -f calls updated
    sed '/./s/^/ii  /' <<<"$1" >installed
    echo "$2" >offered
    PATH=$work:$PATH BUILD_DIR=$work/build "$dev" build 2>messages
}

must_stop() {
    if try "$@"; then return 1; fi
    [[ ! -e calls ]]
}

ubuntu_22_04=$'libtiff-dev 4.3.0-6\nlibsdl2-dev 2.0.20+dfsg-2build1'
debian_12=$'libtiff-dev 4.5.0-6+deb12u1\nlibsdl2-dev 2.26.5+dfsg-1'

must_stop '' "$ubuntu_22_04"
grep -q 'libtiff-dev 4.3.0-6 is too old.* 4.5' messages
grep -q 'libsdl2-dev 2.0.20+dfsg-2build1 is too old.* 2.0.22' messages

must_stop "$ubuntu_22_04" "$debian_12"
[[ ! -e updated ]]

try '' "$debian_12"
[[ $(head -n 2 calls) == $'install\ncmake' ]]
# What is installed counts, since it is what the build will find.
try "$debian_12" "$ubuntu_22_04"
