"""Listing an MCP server in the JSON form that most hosts share."""
import json


def list_server(repo, path, name, command, **more):
    settings = json.loads(repo.read(path)) if (repo.dir / path).exists() else {}
    settings.setdefault("mcpServers", {})[name] = {"command": command[0], "args": command[1:], **more}
    repo.write(path, settings)
