# shellcheck shell=bash
# What the scripts beside this file share. They work in a folder of their own, with the program in
# $OPBENCH.
# shellcheck source=ci/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

enter_scratch() {
  provide_opbench
  OPBENCH=$(realpath "$(command -v "$opbench")")
  export OPBENCH
  unset OPBENCH_DB OPBENCH_REPORTS
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
}

fail() { echo "FAILED: $*" >&2 && exit 1; }

# expect WHAT WANTED FOUND
expect() { [[ $3 == "$2" ]] || fail "$1: wanted \"$2\", found \"$3\""; }

# expect_status WANTED COMMAND...; its output is left in the file `output`.
expect_status() {
  local status=0
  "${@:2}" >output 2>&1 || status=$?
  ((status == $1)) || { cat output >&2 && fail "${*:2} exited with $status, not $1"; }
}

# expect_text FILE TEXT
expect_text() { grep -qF -- "$2" "$1" || { cat "$1" >&2 && fail "$1 lacks \"$2\""; }; }

# The rows of a query, as CSV.
ask() { "$OPBENCH" query --format csv "$@" | tail -n +2 | tr -d '\r'; }
