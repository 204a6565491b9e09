"""Answers the calls of GitHub's REST API that our scripts make, for the repository team/ops.

Usage: server.py FOLDER. It listens on FOLDER/socket, and keeps its lists in FOLDER/NAME.json. A
token spells out its permissions, as in "actions:read,contents:read". A call fails if its method and
path match the expression in FOLDER/down.
"""

from __future__ import annotations

import json
import re
import sys
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingUnixStreamServer
from typing import Any, Callable
from urllib.parse import parse_qsl, urlencode, urlsplit

FOLDER = Path(sys.argv[1])
REPOSITORY = "http://api.github.localhost/repos/team/ops"
MOST_CHARACTERS = 65536


def load(name: str) -> Any:
    return json.loads((FOLDER / f"{name}.json").read_text())


def store(name: str, items: list[Any]) -> None:
    (FOLDER / f"{name}.json").write_text(json.dumps(items))


class Api(BaseHTTPRequestHandler):
    def reply(self, status: int, body: Any, link: str = "") -> None:
        is_zip = isinstance(body, bytes)
        data = body if is_zip else b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/zip" if is_zip else "application/json")
        self.send_header("Content-Length", str(len(data)))
        if link:
            self.send_header("Link", link)
        self.end_headers()
        if data:
            self.wfile.write(data)

    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.path).query))

    def page(self, items: list[Any], key: str = "", **filters: Callable[[Any], str]) -> None:
        query = self.query()
        for name in query.keys() - {"page", "per_page"}:
            items = [item for item in items if filters[name](item) == query[name]]
        size, number = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        shown = items[(number - 1) * size : number * size]
        following = urlencode({**query, "page": number + 1})
        link = f'<http://api.github.localhost{urlsplit(self.path).path}?{following}>; rel="next"'
        self.reply(200, {key: shown} if key else shown, link if number * size < len(items) else "")

    def repository(self) -> None:
        self.reply(200, {"default_branch": "main"})

    def run(self, run: int) -> None:
        self.reply(200, {"id": run, "workflow_id": 7})

    def runs(self) -> None:
        """Each time that they are listed, the earliest active run ends."""
        runs = sorted(load("runs"), key=lambda run: -run["id"])
        active = [run for run in runs if run["status"] != "completed"]
        store("runs", [{**r, "status": "completed"} if r in active[-1:] else r for r in runs])
        self.page(runs, "workflow_runs", branch=lambda run: run["head_branch"])

    def artifacts(self, run: int | None = None) -> None:
        found = [
            {
                **artifact,
                "archive_download_url": f"{REPOSITORY}/actions/artifacts/{artifact['id']}/zip",
            }
            for artifact in reversed(load("artifacts"))
            if run in (None, artifact["workflow_run"]["id"])
        ]
        self.page(found, "artifacts")

    def download(self, artifact: int) -> None:
        self.reply(200, (FOLDER / f"{artifact}.zip").read_bytes())

    def delete(self, artifact: int) -> None:
        store("artifacts", [kept for kept in load("artifacts") if kept["id"] != artifact])
        self.reply(204, None)

    def pulls(self) -> None:
        self.page(load("pulls"), state=lambda p: p["state"], head=lambda p: p["head"]["label"])

    def comments(self, issue: int) -> None:
        self.page([comment for comment in load("comments") if comment["issue"] == issue])

    def write(self, comments: list[Any], comment: dict[str, Any], status: int) -> None:
        comment["body"] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if len(comment["body"]) > MOST_CHARACTERS:
            self.reply(422, {"message": "Body is too long"})
        else:
            store("comments", comments)
            self.reply(status, comment)

    def add_comment(self, issue: int) -> None:
        comments = load("comments")
        added = {"id": len(comments), "issue": issue, "user": {"login": "github-actions[bot]"}}
        self.write([*comments, added], added, 201)

    def edit_comment(self, number: int) -> None:
        comments = load("comments")
        self.write(comments, next(found for found in comments if found["id"] == number), 200)

    def answer(self) -> None:
        routes: list[tuple[str, str, Callable[..., None]]] = [
            ("GET ", "", self.repository),
            ("GET /actions/runs/#", "actions:", self.run),
            ("GET /actions/workflows/7/runs", "actions:", self.runs),
            ("GET /actions/artifacts", "actions:", self.artifacts),
            ("GET /actions/runs/#/artifacts", "actions:", self.artifacts),
            ("GET /actions/artifacts/#/zip", "actions:", self.download),
            ("DELETE /actions/artifacts/#", "actions:write", self.delete),
            ("GET /pulls", "pull-requests:", self.pulls),
            ("GET /issues/#/comments", "pull-requests:", self.comments),
            ("POST /issues/#/comments", "pull-requests:write", self.add_comment),
            ("PATCH /issues/comments/#", "pull-requests:write", self.edit_comment),
        ]
        call = f"{self.command} {urlsplit(self.path).path}".replace("/repos/team/ops", "", 1)
        down = FOLDER / "down"
        if down.exists() and re.search(down.read_text().strip(), call):
            return self.reply(503, {"message": "Service Unavailable"})
        for pattern, permission, respond in routes:
            if match := re.fullmatch(pattern.replace("#", r"(\d+)"), call):
                if permission not in self.headers["Authorization"]:
                    return self.reply(403, {"message": "Resource not accessible by integration"})
                return respond(*map(int, match.groups()))
        return self.reply(404, {"message": "Not Found"})

    do_GET = do_POST = do_PATCH = do_DELETE = answer  # noqa: N815

    def log_message(self, *_: Any) -> None:
        pass


with ThreadingUnixStreamServer(str(FOLDER / "socket"), Api) as server:
    print("listening", flush=True)
    server.serve_forever()
