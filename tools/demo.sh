#!/usr/bin/env bash
# Installs missing packages, builds build/worldscan, and audits the bundled example.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/common.sh

# shellcheck disable=SC2119 # The demo needs no packages beyond those of the build.
install_packages
announce "Building"
build "$build_root"

announce "$build_root/worldscan audit examples/harbour.json"
# Status 1 means findings, and the example has some on purpose.
"$build_root/worldscan" audit examples/harbour.json || [[ $? -eq 1 ]]
