#!/usr/bin/env bash
# Makes the .tar.gz and the .deb, unpacks them, and uses what they hold.
source tests/install/common.sh

check_package() {
    check_program "$1"
    check_library "$1"
    cmp "$build/worldscan.1" <(zcat --force "$1"/share/man/man1/worldscan.1*)
    cmp "$checkout/tools/slurm/worldscan-slurm.1" <(zcat --force "$1"/share/man/man1/worldscan-slurm.1*)
    cmp "$build/worldscan.bash" "$1/share/bash-completion/completions/worldscan"
    grep -q Agafonkin "$1/share/doc/worldscan/LICENSE.leaflet" || fail "$1 lacks the licence of Leaflet"
    grep -q Bitstream "$1/share/doc/worldscan/LICENSE.dejavu" || fail "$1 lacks the licence of the font"
}

cpack --config "$build/CPackConfig.cmake" -B packages
tar --extract --file packages/worldscan-*.tar.gz
check_package "$scratch"/worldscan-*

skip_without dpkg-shlibdeps
dpkg-deb --extract packages/worldscan_*.deb root
check_package "$scratch/root/usr"
[[ -f root/usr/share/man/man1/worldscan.1.gz && -f root/usr/share/doc/worldscan/copyright ]] ||
    fail "the .deb lacks a compressed man page or a copyright file"

# The package depends on the owner of each library that it loads, and on no headers.
depends=$(dpkg-deb --field packages/worldscan_*.deb Depends)
[[ $depends == *libassimp* ]] || fail "'$depends' lacks assimp, which is loaded for meshes"
[[ $depends == *libmicrohttpd* ]] || fail "'$depends' lacks libmicrohttpd, which is loaded for serve"
needed=$(readelf --dynamic root/usr/bin/worldscan "$(find root -name libworldscan.so)" |
    sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u)
[[ $needed == *libsqlite3* ]] || fail "the program needs only: $needed"
for library in $needed; do
    owners=$(dpkg-query --search "*/$library" | cut -d: -f1)
    grep -qwF "$owners" <<<"$depends" || fail "no package of '$depends' has $library"
done
[[ $depends != *-dev* ]] || fail "it depends on headers: $depends"
# dpkg-shlibdeps goes by the functions that are called, but the schema needs 3.37 whatever they are.
[[ $depends =~ libsqlite3-0\ \(\>=\ ([0-9.]+) ]] || fail "it takes any SQLite: $depends"
dpkg --compare-versions "${BASH_REMATCH[1]}" ge 3.37 || fail "it takes too old an SQLite: $depends"
