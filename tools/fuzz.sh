#!/usr/bin/env bash
# tools/fuzz.sh [-t SECONDS] [TARGET...]: builds the fuzzer, and runs the named targets, or all, in turn.
# tools/fuzz.sh TARGET FILE runs one input, such as a crash.
set -euo pipefail
seconds=600
if [[ ${1:-} == -t ]]; then
    seconds=$2
    shift 2
fi
[[ $# -ne 2 || ! -f $2 ]] || input=$(realpath "$2")
cd "$(dirname "$0")/.."
source tools/common.sh

install_packages check clang libclang-rt-dev llvm python3
configure "$build_root/fuzz" -DCMAKE_C_COMPILER=clang -DWORLDSCAN_TESTS=ON -DCMAKE_BUILD_TYPE=Debug \
    -DCMAKE_C_FLAGS_DEBUG='-O1 -g1' -DWORLDSCAN_SANITIZE=address,undefined,fuzzer-no-link
cmake --build "$build_root/fuzz" --parallel "$jobs" --target worldscan_fuzz
output=$(realpath "$build_root/fuzz")
sources=$PWD/tests/fuzz

# fuzzer TARGET ARGUMENT...: its folder keeps the corpus that it grows, and any input that fails.
fuzzer() (
    mkdir -p "$output/$1/corpus"
    cd "$output/$1"
    WORLDSCAN_FUZZ_TARGET=$1 UBSAN_OPTIONS=print_stacktrace=1 with_fixed_addresses \
        "$output/tests/fuzz/worldscan_fuzz" -timeout=25 -malloc_limit_mb=1100 "${@:2}"
)

if [[ -v input ]]; then
    fuzzer "$1" "$input"
    exit
fi
if [[ $# -eq 0 ]]; then
    mapfile -t targets < <(with_fixed_addresses "$output/tests/fuzz/worldscan_fuzz")
    set -- "${targets[@]}"
fi
for target in "$@"; do
    announce "$target, for $seconds s, in $output/$target"
    seeds=()
    [[ ! -d $sources/corpus/$target ]] || seeds=("$sources/corpus/$target")
    find "$sources/dictionaries" \( -name common.dict -o -name "$target.dict" \) -exec cat {} + >"$output/words.dict"
    fuzzer "$target" -max_total_time="$seconds" -max_len=8192 -dict="$output/words.dict" -print_final_stats=1 \
        corpus "${seeds[@]}"
done
