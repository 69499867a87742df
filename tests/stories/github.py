"""As much of GitHub's API as `gh` needs for pull requests and releases, on loopback.

gh speaks plain HTTP to the host github.localhost. The server is also gh's proxy for every host, so no
request leaves the machine.
"""
import json
import re
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

HOST = "github.localhost"
LONG_AGO = "2020-01-01T00:00:00Z"
NOT_FOUND = 404, {"message": "Not Found"}


def now():
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        hub, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        writes = b"mutation" in body if url.path == "/graphql" else self.command not in ("GET", "HEAD")
        fault = hub.faults.pop(0) if writes and hub.faults else None
        if hub.down or fault == "refuse":
            status, answer = 503, {"message": "Service Unavailable"}
        elif url.path == "/graphql":
            status, answer = 200, hub.graphql(**json.loads(body))
        else:
            status, answer = hub.rest(self.command, url, body)
        if fault != "drop":
            text = json.dumps(answer).encode() if answer is not None and self.command != "HEAD" else b""
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text)

    do_GET = do_HEAD = do_POST = do_PATCH = do_DELETE = serve

    def log_message(self, *args):
        pass


class GitHub(ThreadingHTTPServer):
    """`faults` says what becomes of the next writes: "drop" loses the answer, "refuse" the request."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pulls, self.releases, self.faults, self.down = [], [], [], False
        proxy = f"http://127.0.0.1:{self.server_port}"
        self.env = {"GH_HOST": HOST, "GH_TOKEN": "dummy", "GH_ENTERPRISE_TOKEN": "dummy", "HTTP_PROXY": proxy,
                    "HTTPS_PROXY": proxy, "GH_NO_UPDATE_NOTIFIER": "1"}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """gh asks for a release in two ways at once, and hangs up on the slower."""
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)

    def close(self):
        self.shutdown()
        self.server_close()

    def add_pull(self, head, repo="acme/app", **fields):
        number = len(self.pulls) + 1
        self.pulls.append({"id": str(number), "number": number, "repo": repo, "headRefName": head,
                           "baseRefName": "main", "state": "OPEN", "createdAt": now(), "title": "A change",
                           "mergeStateStatus": "CLEAN",
                           "url": f"http://{HOST}/{repo}/pull/{number}", **fields})
        return self.pulls[-1]

    def graphql(self, query, variables=None):
        given = variables or {}
        operation = re.search(r"(?:query|mutation) (\w+)", query)[1]
        repo = f"{given.get('owner')}/{given.get('repo', given.get('name'))}".lower()
        pulls = [pull for pull in self.pulls if pull["repo"] == repo]
        if query.lstrip().startswith("mutation"):
            return {"data": self.mutate(operation, given["input"])}
        if operation == "UserCurrent":
            return {"data": {"viewer": {"login": "story"}}}
        if operation == "PullRequestQueue":
            return {"data": {"node": self.pulls[int(given["id"]) - 1]}}
        if operation == "RepositoryInfo":
            found = {"id": repo, "name": given["name"], "owner": {"login": given["owner"]},
                     "defaultBranchRef": {"name": "main"}, "viewerPermission": "WRITE"}
        elif operation == "PullRequestByNumber":
            found = {"pullRequest": next((p for p in pulls if p["number"] == given["pr_number"]), None)}
            if not found["pullRequest"]:
                return {"errors": [{"type": "NOT_FOUND", "message": "Could not resolve to a PullRequest "
                                    f"with the number of {given['pr_number']}."}]}
        elif operation in ("PullRequestForBranch", "PullRequestList"):
            head = given.get("headRefName", given.get("headBranch"))
            states = given.get("states", given.get("state")) or ("OPEN", "CLOSED", "MERGED")
            nodes = [p for p in reversed(pulls) if p["headRefName"] == head and p["state"] in states]
            found = {"pullRequests": {"nodes": nodes, "totalCount": len(nodes)}}
        elif operation == "RepositoryReleaseByTag":
            release = self.release(given["tagName"])
            found = {"release": release and {"databaseId": release["id"], "isDraft": release["draft"]}}
        else:
            return {"data": {}}
        return {"data": {"repository": found}}

    def mutate(self, operation, given):
        if operation == "PullRequestCreate":
            pull = self.add_pull(given["headRefName"], given["repositoryId"],
                                 baseRefName=given["baseRefName"])
            return {"createPullRequest": {"pullRequest": {"id": pull["id"], "url": pull["url"]}}}
        if operation == "PullRequestMerge":
            self.pulls[int(given["pullRequestId"]) - 1].update(state="MERGED", mergedAt=now())
        if operation == "PullRequestAutoMerge":
            pull = self.pulls[int(given["pullRequestId"]) - 1]
            pull.update({"isInMergeQueue": True} if pull.get("isMergeQueueEnabled")
                        else {"autoMergeRequest": {"enabledAt": now()}})
        return {}

    def release(self, tag):
        return next((release for release in self.releases if release["tag_name"] == tag), None)

    def rest(self, method, url, body):
        base = f"http://api.{HOST}/repos/acme/app/releases"
        _, found, rest = url.path.partition("/repos/acme/app/releases")
        parts = rest.split("/")[1:]
        if "/git/refs/tags/" in url.path:
            return 204, None
        if not found:
            return (200, {}) if url.path == "/" else NOT_FOUND
        if not parts and method == "GET":
            return 200, self.releases
        if not parts:
            number = time.monotonic_ns()
            self.releases.append({"id": number, "url": f"{base}/{number}", "assets": [],
                                  "upload_url": f"{base}/{number}/assets", **json.loads(body)})
            return 201, self.releases[-1]
        if parts[0] == "tags":
            release = self.release(parts[1])
            return (200, release) if release and not release["draft"] else NOT_FOUND
        release = next(release for release in self.releases if release["id"] == int(parts[0]))
        if method == "POST":
            name = parse_qs(url.query)["name"][0].replace(" ", ".")
            release["assets"].append({"name": name, "created_at": now(), "url": f"{release['url']}/{name}"})
            return 201, release["assets"][-1]
        if method == "PATCH":
            release.update(json.loads(body))
        elif method == "DELETE" and parts[1:]:
            release["assets"] = [asset for asset in release["assets"] if asset["name"] != parts[1]]
        elif method == "DELETE":
            self.releases.remove(release)
        return (204, None) if method == "DELETE" else (200, release)
