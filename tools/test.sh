#!/usr/bin/env bash
# Installs missing packages, then runs the named stages, or all but `bench`.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/common.sh

stages=(format scripts release tidy address thread)
test_packages=(check g++ clang-format clang-tidy shellcheck flake8 mypy sqlite3 git dpkg-dev file groff-base
    python3 python3-jsonschema python3-numpy python3-yaml cmark-gfm assimp-utils freedoom
    node-typescript eslint chromium chromium-driver python3-selenium
    parallel slurm-client)
# The tests start these themselves. sysstat comes with parallel.
daemon_packages=(munge slurmctld slurmd sysstat)
source_folders=(.ci examples include metrics partition store stream tests tools)

# The modules that apt installs belong to the system's Python, whatever else is on the PATH.
python=/usr/bin/python3

# for_files PATTERN COMMAND...: runs the command on the source files whose names match.
for_files() {
    find "${source_folders[@]}" -type f -name "$1" -print0 | sort -z | xargs -0 "${@:2}"
}

# Debian starts a package's service at once, and at each boot. Those that were here before are left as they are.
install_without_starting() (
    local package missing=() policy=/usr/sbin/policy-rc.d
    command -v apt-get >/dev/null || return 0
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    if [[ ! -e $policy ]]; then
        trap 'as_root rm -f /usr/sbin/policy-rc.d' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin "$policy"
    fi
    install_packages "${missing[@]}"
    for package in "${missing[@]}"; do
        as_root update-rc.d "$package" disable
        # The machine's own policy may have let it start.
        as_root service "$package" stop >/dev/null 2>&1 || true
    done
)

stage_format() {
    for_files '*.[ch]' clang-format --dry-run --Werror
}

stage_scripts() {
    "$python" tools/layers.py
    for_files '*.sh' shellcheck --external-sources .ci/run tools/slurm/worldscan-slurm
    for_files '*.py' "$python" -m flake8
    find tools -name '*.py' -print0 | xargs -0 "$python" -m mypy --strict --cache-dir "$build_root/mypy"
    # A Node that is not Debian's own does not look where apt puts modules.
    NODE_PATH=/usr/share/nodejs /usr/bin/eslint --format unix --max-warnings 0 tools/web
    /usr/bin/tsc --project tools/web
}

stage_tidy() {
    configure "$build_root/tidy" -DWORLDSCAN_TESTS=ON
    # The filter drops clang's counts of the warnings that it hid in system headers.
    for_files '*.c' -n 4 -P "$jobs" clang-tidy --quiet -p "$build_root/tidy" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

run_tests() {
    (cd "$1" && "${@:2}" --output-on-failure --no-tests=error --parallel "$jobs")
}

stage_release() {
    build "$build_root/release" -DWORLDSCAN_TESTS=ON -DWORLDSCAN_WERROR=ON -DCMAKE_BUILD_TYPE=Release
    run_tests "$build_root/release" ctest
}

# sanitized NAME SANITIZERS SEEDS: the Check suites again, with assertions on and fewer random worlds.
sanitized() {
    build "$build_root/$1" -DWORLDSCAN_TESTS=ON -DWORLDSCAN_WERROR=ON -DWORLDSCAN_SANITIZE="$2" \
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-O1 -g1'
    WORLDSCAN_TEST_SEEDS=${WORLDSCAN_TEST_SEEDS:-$3} \
        run_tests "$build_root/$1" with_fixed_addresses ctest --tests-regex '^test_'
}

stage_address() {
    sanitized address address,undefined 30
}

stage_thread() {
    TSAN_OPTIONS=halt_on_error=1 sanitized thread thread 12
}

# Only on request, since OpenCV is a large install.
stage_bench() {
    install_packages python3-opencv librecast-dev
    build "$build_root"
    "$python" tools/bench/bench.py --quick --program "$build_root/worldscan" --work "$build_root/bench"
}

for stage in "$@"; do
    if ! declare -F "stage_$stage" >/dev/null; then
        echo "usage: tools/test.sh [STAGE...], where a stage is one of: ${stages[*]} bench" >&2
        exit 2
    fi
done
[[ $# -gt 0 ]] || set -- "${stages[@]}"

install_without_starting "${daemon_packages[@]}"
install_packages "${test_packages[@]}"
for stage in "$@"; do
    announce "$stage"
    "stage_$stage"
done
announce "Passed in $SECONDS s: $*"
