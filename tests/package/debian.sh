#!/usr/bin/env bash
# Builds the last commit from a clone, installs it and packages it, deletes the clone, and checks both.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet --depth 1 -c advice.detachedHead=false "file://$(git -C "$here" rev-parse --show-toplevel)" clone
CCACHE_BASEDIR=$work/clone BUILD_DIR=$work/clone/build CMAKE_ARGS="${CMAKE_ARGS:-} -DSWOOP_TESTS=OFF" clone/dev build
cmake --install clone/build --prefix "$work/installed" >/dev/null
cpack --config clone/build/CPackConfig.cmake -B "$work"
rm -rf clone _CPack_Packages

"$here/check-tree.sh" "$work/installed" zsh fish
PYTHONPATH=$work/installed/lib/python3/dist-packages /usr/bin/python3 "$here/../python/package_test.py"
dpkg-deb --extract swoop_*.deb unpacked
dpkg-deb --extract python3-swoop_*.deb unpacked
PYTHONPATH=$work/unpacked/usr/lib/python3/dist-packages /usr/bin/python3 -c 'import swoop'
"$here/check-tree.sh" "$work/unpacked/usr" zsh fish

# The package must bring every library that the program links, and apt must be able to install it.
depends=$(dpkg-deb --field swoop_*.deb Depends)
echo "Depends: $depends"
for library in $(objdump -p unpacked/usr/bin/swoop | awk '$1 == "NEEDED" { print $2 }'); do
    owners=$(dpkg-query --search "*/$library" | cut -d : -f 1)
    grep -qFw -e "$owners" <<<"$depends" || {
        echo "the package does not depend on the owner of $library" >&2
        exit 1
    }
done
[[ $depends != *libocct* && $(dpkg-deb --field swoop_*.deb Recommends) == swoop-cad ]]
[[ $(dpkg-deb --field swoop-cad_*.deb Depends) == *libocct* ]]
echo 'ISO-10303-21; END-ISO-10303-21;' >a.step
[[ $(unpacked/usr/bin/swoop a.step --info 2>&1) == *swoop-cad* ]]
apt-get install --simulate "$PWD"/*.deb >/dev/null
echo "ok: dependencies"
