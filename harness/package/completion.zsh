#compdef opbench
# Completion of opbench's words in zsh. It may be sourced, or lie in $fpath as _opbench.

_opbench() {
  local -a choices
  choices=(${(f)"$(${(Q)words[1]/#\~/$HOME} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  choices=(${${choices//:/\\:}//$'\t'/:})
  _describe opbench choices || _files
}

if [[ $funcstack[1] == _opbench ]]; then _opbench "$@"; else compdef _opbench opbench; fi
