"""Runs a workflow of docs/how-to/ci.md as GitHub's runner would, in the current folder.

Usage: runner.py FOLDER WORKFLOW [INPUT=VALUE...], where FOLDER is that of server.py. The variables
of GitHub Actions describe the run. It exits as the first step that fails, and leaves the action's
outputs in FOLDER/outputs.json. It knows only what our actions use, and fails on anything else.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parents[3]
FOLDER = Path(sys.argv[1])


def evaluate(expression: str, contexts: dict[str, Any]) -> Any:
    if "||" in expression:
        left, right = expression.split("||", 1)
        return evaluate(left, contexts) or evaluate(right, contexts)
    if "&&" in expression:
        left, right = expression.split("&&", 1)
        return evaluate(left, contexts) and evaluate(right, contexts)
    if "==" in expression:
        left, right = expression.split("==", 1)
        return evaluate(left, contexts) == right.strip(" '")
    path = expression.strip()
    value: Any = contexts
    for key in path.split("."):
        # Only events and outputs may lack a property. Anywhere else it is a typing error.
        may_lack = path.startswith("github.event.") or ".outputs." in path
        value = (value or {}).get(key, "") if may_lack else value[key]
    return value


def expand(values: dict[str, Any], contexts: dict[str, Any]) -> dict[str, str]:
    return {
        name: re.sub(r"\$\{\{(.*?)\}\}", lambda m: str(evaluate(m[1], contexts)), str(value))
        for name, value in values.items()
    }


def upload(inputs: dict[str, str]) -> int:
    artifacts = json.loads((FOLDER / "artifacts.json").read_text())
    run = {
        "id": int(os.environ["GITHUB_RUN_ID"]),
        "head_branch": os.environ["GITHUB_REF_NAME"],
        "repository_id": 1,
        "head_repository_id": 1,
    }
    others = [a for a in artifacts if (a["name"], a["workflow_run"]) != (inputs["name"], run)]
    if others != artifacts and inputs.get("overwrite") != "True":
        return 1
    number = len(list(FOLDER.glob("*.zip"))) + 1
    with tempfile.TemporaryDirectory() as scratch:
        # An artifact does not keep the permissions of its files.
        files = shutil.copytree(inputs["path"], f"{scratch}/files", copy_function=shutil.copyfile)
        size = os.path.getsize(shutil.make_archive(str(FOLDER / str(number)), "zip", files))
    added = {"id": number, "name": inputs["name"], "size_in_bytes": size, "workflow_run": run}
    (FOLDER / "artifacts.json").write_text(json.dumps([*others, {**added, "expired": False}]))
    return 0


def run_step(step: Any, action: Path, contexts: dict[str, Any]) -> tuple[int, dict[str, str]]:
    if "uses" in step:
        name, inputs = step["uses"].split("@")[0], expand(step["with"], contexts)
        return {"actions/cache": lambda _: 0, "actions/upload-artifact": upload}[name](inputs), {}
    with tempfile.NamedTemporaryFile("r") as outputs:
        variables = {
            **os.environ,
            **expand(step.get("env", {}), contexts),
            "GITHUB_ACTION_PATH": str(action),
            "GITHUB_OUTPUT": outputs.name,
            "RUNNER_TEMP": contexts["runner"]["temp"],
        }
        status = subprocess.call(
            [step["shell"], "-eo", "pipefail", "-c", step["run"]], env=variables
        )
        return status, dict(line.split("=", 1) for line in outputs.read().splitlines())


def run_action(action: Path, given: dict[str, str], contexts: dict[str, Any]) -> int:
    metadata = yaml.safe_load((action / "action.yml").read_text())
    defaults = {name: said.get("default", "") for name, said in metadata.get("inputs", {}).items()}
    assert given.keys() <= defaults.keys(), f"{action} lacks one of the inputs {list(given)}"
    contexts.update(inputs={**expand(defaults, contexts), **given}, steps={})
    first_failure = 0
    for step in metadata["runs"]["steps"]:
        condition = step.get("if", "")
        if "always()" not in condition and first_failure:
            continue
        result: dict[str, Any] = {"outcome": "skipped"}
        if not condition or evaluate(condition, {**contexts, "always()": True}):
            status, outputs = run_step(step, action, contexts)
            first_failure = first_failure or status
            result = {"outcome": "failure" if status else "success", "outputs": outputs}
        contexts["steps"][step.get("id")] = result
    values = {name: said["value"] for name, said in metadata.get("outputs", {}).items()}
    (FOLDER / "outputs.json").write_text(json.dumps(expand(values, contexts)))
    return first_failure


def main() -> int:
    manual = (ROOT / "docs/how-to/ci.md").read_text()
    blocks = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL))
    (workflow,) = (block for block in blocks if block.get("name") == sys.argv[2])
    uses = [step["uses"] for job in workflow["jobs"].values() for step in job["steps"]]
    ((path, ref),) = (use.split("@") for use in uses if use.startswith("OWNER/opbench/"))
    action = ROOT / path.removeprefix("OWNER/opbench/")
    github = {
        "event": json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_text()),
        "action_repository": "OWNER/opbench",
        "action_ref": ref,
        "run_attempt": os.environ["GITHUB_RUN_ATTEMPT"],
        "sha": os.environ.get("GITHUB_SHA", ""),
        "token": ",".join(f"{scope}:{level}" for scope, level in workflow["permissions"].items()),
    }
    with tempfile.TemporaryDirectory(dir=FOLDER) as temp:
        runner = {"temp": temp, "os": "Linux", "arch": "X64"}
        contexts = {"github": github, "runner": runner, "strategy": {"job-index": 0}}
        return run_action(action, dict(word.split("=", 1) for word in sys.argv[3:]), contexts)


sys.exit(main())
