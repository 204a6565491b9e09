# shellcheck shell=bash
# A stand-in for GitHub. The real gh talks to server.py through a socket, and so to nothing else.
# shellcheck source=ci/testing/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/../expect.sh"

# Enters a scratch folder, and starts the server with empty lists in $github.
start_github() {
  local list
  install_packages curl gh jq python3-yaml unzip
  enter_scratch
  github=$scratch/github
  mkdir "$github"
  for list in artifacts comments pulls runs; do echo '[]' >"$github/$list.json"; done
  printf 'version: "1"\nhttp_unix_socket: %s\n' "$github/socket" >"$github/config.yml"
  # The system's packages are for the system's interpreter.
  python=$(PATH=/usr/bin:$PATH command -v python3)
  coproc "$python" "$root/ci/testing/github/server.py" "$github"
  server=$!
  trap 'kill $server; rm -rf "$scratch"' EXIT
  read -r -t 60 _ <&"${COPROC[0]}" || fail "the stand-in for GitHub did not start"

  unset "${!GITHUB_@}" "${!GH_@}" HISTORY START_AFRESH {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY
  export GH_CONFIG_DIR=$github GH_HOST=github.localhost GH_NO_UPDATE_NOTIFIER=1 DO_NOT_TRACK=1 POLL_SECONDS=0 \
    XDG_{CACHE,STATE}_HOME="$github" GITHUB_REPOSITORY=team/ops GITHUB_REF_NAME=main GITHUB_RUN_ATTEMPT=1 \
    GITHUB_JOB=gate GITHUB_ACTOR=ada GITHUB_EVENT_PATH=$scratch/event.json GITHUB_STEP_SUMMARY=$scratch/summary
}

# edit LIST FILTER [JQ_OPTION...]
edit() { jq "${@:3}" "$2" "$github/$1.json" >"$github/edited" && mv "$github/edited" "$github/$1.json"; }

# add_run ID BRANCH EVENT [CONCLUSION]; without a conclusion it is still running.
add_run() {
  # shellcheck disable=SC2016
  edit runs '. + [{id: $id, head_branch: $branch, event: $event, conclusion: $conclusion,
                   status: (if $conclusion == "" then "in_progress" else "completed" end)}]' \
    --argjson id "$1" --arg branch "$2" --arg event "$3" --arg conclusion "${4:-}"
}

# add_artifact NAME RUN FILE [BRANCH [REPOSITORY]]; the artifacts are numbered from 1.
add_artifact() {
  local id
  id=$(($(find "$github" -maxdepth 1 -name '*.zip' | wc -l) + 1))
  "$python" -m zipfile --create "$github/$id.zip" "$3"
  # shellcheck disable=SC2016
  edit artifacts '. + [{id: $id, name: $name, expired: false, size_in_bytes: $size,
    workflow_run: {id: $run, head_branch: $branch, repository_id: 1, head_repository_id: $repository}}]' \
    --argjson id $id --arg name "$1" --argjson run "$2" --arg branch "${4:-main}" --argjson repository "${5:-1}" \
    --argjson size "$(stat --format=%s "$github/$id.zip")"
}

# run_workflow FOLDER NAME [INPUT=VALUE...]
run_workflow() {
  : >"$GITHUB_STEP_SUMMARY"
  env -C "$1" "$python" "$root/ci/testing/github/runner.py" "$github" "${@:2}"
}

# end_run RUN SHA CONCLUSION [FILTER]: writes the event for a run of the branch topic of a fork.
end_run() {
  jq -n --argjson id "$1" --arg sha "$2" --arg conclusion "$3" '{workflow_run: ({
    id: $id, run_attempt: 1, workflow_id: 3, event: "pull_request", conclusion: $conclusion,
    html_url: "https://example.org/runs/\($id)", head_sha: $sha, head_branch: "topic&co#1", pull_requests: [],
    head_repository: {id: 2, owner: {login: "guest"}}} | '"${4:-.})}" >"$GITHUB_EVENT_PATH"
}

# set_pull NUMBER SHA [REPOSITORY]: opens a pull request from that branch, or pushes to it.
set_pull() {
  # shellcheck disable=SC2016
  edit pulls 'map(select(.number != $number)) +
    [{number: $number, state: "open", head: {label: "guest:topic&co#1", sha: $sha, repo: {id: $repository}}}]' \
    --argjson number "$1" --arg sha "$2" --argjson repository "${3:-2}"
}

# comment STATUS [PULL_REQUEST]: runs the comment's workflow, and leaves the bot's comments in the file `comment`.
comment() {
  GITHUB_EVENT_NAME=${EVENT:-workflow_run} GITHUB_RUN_ID=900 GITHUB_REF_NAME=main expect_status "$1" run_workflow . "opbench comment"
  jq -r --argjson issue "${2:-12}" '.[] | select(.issue == $issue and .user.login == "github-actions[bot]") | .body' \
    "$github/comments.json" >comment
}
