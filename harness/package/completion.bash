# shellcheck shell=bash
# Bash completion for opbench. `opbench completion` adds _opbench_words, which lists the commands, a
# command's options, or an option's values.

_opbench() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} choices='' library=() i
  for ((i = 2; i + 1 < COMP_CWORD; ++i)); do
    [[ ${COMP_WORDS[i]} != --lib ]] || library=(--lib "${COMP_WORDS[i + 1]}")
  done
  if ((COMP_CWORD == 1)); then
    choices=$(_opbench_words opbench)
  elif [[ $word == -* ]]; then
    choices=$(_opbench_words "$command")
  else
    case $previous in
      --op | sweep | eval)
        choices=$("$program" list --ops --format csv "${library[@]}" 2>/dev/null | tail -n +2 | cut -d, -f1)
        ;;
      --*) choices=$(_opbench_words "$previous") ;;
      run | list | verify)
        choices=$(cd "$(dirname "$(realpath "$(command -v "$program")")")/../share/opbench/suites" && basename -s .toml ./*.toml)
        ;;
    esac
  fi
  # In a comma list, only the last item is completed. With no match, bash offers files.
  local last=${word##*,} choice
  COMPREPLY=()
  while read -r choice; do
    [[ -z $choice || $choice != "$last"* ]] || COMPREPLY+=("${word%"$last"}$choice")
  done <<<"${choices// /$'\n'}"
}

complete -o default -F _opbench opbench
