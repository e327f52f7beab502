# shellcheck shell=bash
# What the checks share. Each starts at the top of the checkout, is given BUILD and COMPILER, and then works
# in a scratch folder.
set -euo pipefail
# shellcheck disable=SC2034 # The scripts that source this one use it.
build=$1
checkout=$PWD
export CC=$2 CMAKE_GENERATOR=Ninja
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "$*" >&2
    exit 1
}

skip_without() {
    command -v "$1" >/dev/null || {
        echo "Skipped, since $1 is missing."
        exit 77
    }
}

# check_example PROGRAM: a build of examples/worst_findings.c.
check_example() {
    local report
    report=$("$1" "$checkout/examples/harbour.json")
    [[ $report == *"cellar: 16 of 25 tiles reachable"* && $report == *"link in cellar at 5,3"* ]] ||
        fail "$1 printed: $report"
}

# check_program PREFIX: the installed program audits the installed example, and reads the results back.
check_program() {
    local status=0 found
    rm -f harbour.wsdb
    "$1/bin/worldscan" audit "$1/share/doc/worldscan/examples/harbour.json" --db harbour.wsdb || status=$?
    [[ $status -eq 1 ]] || fail "audit exited with $status, and not with 1 for its findings"
    found=$("$1/bin/worldscan" query harbour.wsdb --kind link --format jsonl)
    [[ $found == *'"map": "cellar"'* ]] || fail "query printed: $found"
    [[ $("$1/bin/worldscan-slurm" --help) == Usage:* ]] || fail "$1 lacks worldscan-slurm"
    if readelf --dynamic "$1/bin/worldscan" | grep -E 'RPATH|RUNPATH'; then
        fail "the program looks for libraries in folders of the machine that built it"
    fi
}

# check_library PREFIX: the installed examples build against it, with CMake and with pkg-config.
check_library() {
    local examples=$1/share/doc/worldscan/examples libraries flags
    libraries=$(dirname "$(find "$1" -name libworldscan.so)")
    rm -rf by_cmake
    cmake -S "$examples" -B by_cmake -DCMAKE_PREFIX_PATH="$1"
    cmake --build by_cmake
    check_example by_cmake/worst_findings

    read -ra flags < <(PKG_CONFIG_LIBDIR=$libraries/pkgconfig pkg-config --cflags --libs worldscan)
    "$CC" -std=c11 "$examples/worst_findings.c" "${flags[@]}" -o by_pkg_config
    LD_LIBRARY_PATH=$libraries check_example ./by_pkg_config
}
