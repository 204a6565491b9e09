# shellcheck shell=bash
# Bash completion for opbench. It asks the program, so it knows whatever that does.

_opbench() {
  local program=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} choices='' library=() i
  for ((i = 2; i + 1 < COMP_CWORD; ++i)); do
    [[ ${COMP_WORDS[i]} != --lib ]] || library=(--lib "${COMP_WORDS[i + 1]}")
  done
  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help | awk '/^  [a-z]/ {print $1} END {print "--help\n--version"}')
  elif [[ $word == -* ]]; then
    choices=$("$program" "$command" --help 2>/dev/null | sed -nE 's/^  (-h \[ )?(--[a-z-]+).*/\2/p')
  else
    case $previous in
      --op | sweep | eval)
        choices=$("$program" list --ops --format csv "${library[@]}" 2>/dev/null | tail -n +2 | cut -d, -f1)
        ;;
      --dtype) choices='float16 bfloat16 float32 float64 int8 uint8 int32 int64' ;;
      --pass) choices='forward backward' ;;
      --mode) choices='always auto never' ;;
      --device) choices='cpu cuda' ;;
      --alignment) choices='aligned shifted mixed' ;;
      --layout) choices='contiguous strided transposed' ;;
      --data) choices='uniform zeros denormal special large' ;;
      --metric) choices='time allocations peak_memory instructions' ;;
      --idle) choices='0 100us 10ms' ;;
      --storage) choices='dense row_sparse csr dense+csr' ;;
      --backend) choices='native onednn auto unfused' ;;
      --format) choices='table json csv markdown' ;;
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
