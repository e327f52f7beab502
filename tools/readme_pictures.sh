#!/usr/bin/env bash
# Draws the pictures of the README and the manual again, with the program given or else build/worldscan.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
program=${1:-$top/build/worldscan}
pictures=$top/docs/pictures
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$program" render "$top/examples/harbour.json" --map harbour --isometric --size 960 --out "$pictures/harbour.png"
"$program" render "$top/examples/harbour.json" --size 1400 --out "$pictures/sheet.png"
"$program" render "$top/examples/harbour.json" --map harbour --view 17,14,30 --eye-height 2 \
    --size 640 --out "$pictures/view.png"

"$program" generate --kind terrain --size 16384 --db "$scratch/big.wsdb"
"$program" scan "$scratch/big.wsdb" >/dev/null || [[ $? -eq 1 ]] # 1 says that it has findings
"$program" render "$scratch/big.wsdb" --size 512 --bare --out "$pictures/far.png"
"$program" render "$scratch/big.wsdb" --finding 40 --size 512 --bare --out "$pictures/finding.png"
