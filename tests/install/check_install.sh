#!/usr/bin/env bash
# check_install.sh BUILD EXAMPLES COMPILER: installs the build, moves the installed tree, and uses it.
set -euo pipefail
build=$1 examples=$2 compiler=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/moved

fail() {
    echo "$*" >&2
    exit 1
}

check_example() {
    local report
    report=$("$1" "$examples/harbour.json")
    [[ $report == *"cellar: 16 of 25 tiles reachable"* && $report == *"link in cellar at 5,3"* ]] ||
        fail "$1 printed: $report"
}

cmake --install "$build" --prefix "$scratch/installed"
mv "$scratch/installed" "$prefix"
library=$(find "$prefix" -name libworldscan.so)
libraries=$(dirname "$library")

cmake -S "$examples" -B "$scratch/cmake" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_COMPILER="$compiler" \
    -G Ninja
cmake --build "$scratch/cmake"
check_example "$scratch/cmake/worst_findings"

read -ra flags < <(PKG_CONFIG_LIBDIR=$libraries/pkgconfig pkg-config --cflags --libs worldscan)
"$compiler" -std=c11 "$examples/worst_findings.c" "${flags[@]}" -o "$scratch/by_pkg_config"
LD_LIBRARY_PATH=$libraries check_example "$scratch/by_pkg_config"

# The library exports the functions of its header, all of them and nothing else.
diff <(grep '^WS_API' "$prefix/include/worldscan.h" | grep -o 'ws_[a-z_]*(' | tr -d '(' | sort) \
    <(nm --dynamic --defined-only --format=just-symbols "$library" | sort)

diff --recursive "$examples/../schemas" "$prefix/share/worldscan/schemas"
"$prefix/bin/worldscan" --help >/dev/null
