#!/usr/bin/env bash
# Installs the build, moves the installed tree, and uses it.
source tests/install/common.sh
prefix=$scratch/moved

cmake --install "$build" --prefix "$scratch/installed"
mv installed "$prefix"
check_program "$prefix"
check_library "$prefix"
diff --recursive "$checkout/schemas" "$prefix/share/worldscan/schemas"

# Every link of the installed pages leads to an installed file.
grep --recursive --include='*.md' --only-matching '](\([^):#]\+\)[)#]' "$prefix/share/doc/worldscan" >links
while IFS=: read -r page link; do
    [[ -e $(dirname "$page")/${link:2:-1} ]] || fail "$page links to ${link:2:-1}, which is not installed"
done <links

# The library exports the functions of its header, all of them and nothing else.
diff <(grep '^WS_API' "$prefix/include/worldscan.h" | grep -o 'ws_[a-z_]*(' | tr -d '(' | sort) \
    <(nm --dynamic --defined-only --format=just-symbols "$(find "$prefix" -name libworldscan.so)" | sort)
