# shellcheck shell=bash
# What demo.sh and test.sh share: installing packages, and building. Source it from the top of the checkout.

# shellcheck disable=SC2034 # The scripts that source this one use it.
build_root=${WORLDSCAN_BUILD:-build}
jobs=$(getconf _NPROCESSORS_ONLN)
build_packages=(gcc libc6-dev cmake ninja-build pkg-config
    libsqlite3-dev libcjson-dev libzstd-dev libuv1-dev libpng-dev libxxhash-dev libexpat1-dev zlib1g-dev libdeflate-dev
    libassimp-dev libstb-dev fonts-dejavu-core libmicrohttpd-dev libjs-leaflet)

announce() {
    printf '\n== %s\n' "$*" >&2
}

as_root() {
    if [[ $EUID -eq 0 ]]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo here. Run this as root, then try again: $*" >&2
        return 1
    fi
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# Installs what is missing of the packages that the build needs, and of those named.
install_packages() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        echo "Without apt-get, nothing is installed. Needed, by their Debian names: ${build_packages[*]} $*" >&2
        return
    fi
    for package in "${build_packages[@]}" "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    if [[ ${#missing[@]} -gt 0 ]]; then
        announce "Installing ${missing[*]}"
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    fi
}

# configure FOLDER [CMAKE OPTION...]. A folder that is configured already keeps its generator.
configure() {
    CMAKE_GENERATOR=Ninja cmake -S . -B "$@" --log-level=WARNING
}

# build FOLDER [CMAKE OPTION...]
build() {
    configure "$@"
    cmake --build "$1" --parallel "$jobs"
}

# Runs a sanitized program. Older runtimes cannot cope with how widely newer kernels scatter the address space.
with_fixed_addresses() {
    if setarch "$(uname -m)" -R true 2>/dev/null; then
        setarch "$(uname -m)" -R "$@"
    else
        "$@"
    fi
}
