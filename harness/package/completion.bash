# shellcheck shell=bash
# Completion of opbench's words in bash. With no match, bash offers files.

_opbench() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$2" 2>/dev/null | cut -f1)
}

complete -o default -F _opbench opbench
