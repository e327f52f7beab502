#!/usr/bin/env bash
# The man page and the bash completion agree with the program's help.
source tests/install/common.sh
skip_without groff
program=$build/worldscan
# shellcheck source=/dev/null
source "$build/worldscan.bash"

# Bash allows the real one only while a key is being answered.
compopt() {
    [[ $* != "+o default" ]] || files=
}

# What is offered for the last word; FILES if that is left to bash.
offers() {
    local COMP_WORDS=(worldscan "$@") COMP_CWORD=$# COMPREPLY files=FILES
    _worldscan worldscan "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}$files"
}

# expect OFFERS WORD...
expect() {
    [[ $(offers "${@:2}") == "$1" ]] || fail "after '${*:2}', '$(offers "${@:2}")' is offered and not '$1'"
}

groff -man -ww -Tascii -P-cbou "$build/worldscan.1" >page 2>warnings
[[ ! -s warnings ]] || fail "$(cat warnings)"

commands=$("$program" help | sed -n '/^Commands/,/^$/s/^  \([a-z]\+\) .*/\1/p' | xargs)
[[ $commands == audit*help ]] || fail "the commands are: $commands"
expect "$commands" ""
for command in ${commands% help}; do
    options=$("$program" help "$command" | sed -n 's/^  \(--[a-z-]*\).*/\1/p' | xargs)
    expect "$options" "$command" --
    sed -n -e '/^OPTIONS/,/^COMMANDS/p' -e "/^   worldscan $command\\b/,/^   worldscan /p" page >section
    for option in $options; do
        grep -qE -e "^ {7}$option( |$)" section || fail "the man page lacks $command $option"
    done
    # The words that are offered for a value are words that the program takes.
    for option in $options; do
        values=$(offers "$command" "$option" "")
        for value in ${values#FILES}; do
            "$program" "$command" "$option" "${value/%=/=file}" --help >/dev/null
        done
    done
done

groff -man -ww -Tascii -P-cbou "$checkout/tools/slurm/worldscan-slurm.1" >page 2>warnings
[[ ! -s warnings ]] || fail "$(cat warnings)"
diff <("$build/worldscan-slurm" --help | sed -n 's/^  \(--[a-z-]*\).*/\1/p') \
    <(sed -n '/^OPTIONS/,/^Other/s/^ \{7\}\(--[a-z-]*\).*/\1/p' page) || fail "worldscan-slurm's man page and help differ"

expect query help qu
expect FILES audit ma
expect FILES audit maps --rules ""
expect "" audit maps --cell ""
expect "auto always" audit --color a
expect never audit --color = n
expect "json jsonl" query w.wsdb --format j
expect "csv=" scan w.wsdb --report c
expect FILES scan w.wsdb --report csv = out
expect "terrain noise maze checkerboard" generate --kind ""
expect "pgm png" import --as p
