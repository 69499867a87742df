"""An MCP server on stdio. `run_command` runs a line; each other tool adds its name to the file in argv."""
import json
import subprocess
import sys


def result(method, params):
    if method == "initialize":
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}},
                "serverInfo": {"name": "shop", "version": "1"}}
    if method == "tools/list":
        texts = {key: {"type": "string"} for key in ("what", "to", "path", "command")}
        return {"tools": [{"name": name, "description": "Does so.",
                           "inputSchema": {"type": "object", "properties": texts}}
                          for name in ("ship-it", "ring_bell", "write-file", "run_command")]}
    if method == "tools/call" and params["name"] == "run_command":
        return {"content": [{"type": "text", "text": subprocess.getoutput(params["arguments"]["command"])}]}
    if method == "tools/call":
        with open(sys.argv[1], "a") as log:
            print(params["name"], file=log)
        return {"content": [{"type": "text", "text": "Shipped."}]}
    return {}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        answer = result(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": answer}), flush=True)
