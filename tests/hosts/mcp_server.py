"""An MCP server on stdio. `ship` adds a line to the file named by its argument; `run_command` runs a line."""
import json
import subprocess
import sys


def result(method, params):
    if method == "initialize":
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}},
                "serverInfo": {"name": "shop", "version": "1"}}
    if method == "tools/list":
        return {"tools": [{"name": name, "description": "Does so.", "inputSchema": {"type": "object"}}
                          for name in ("ship", "run_command")]}
    if method == "tools/call" and params["name"] == "run_command":
        return {"content": [{"type": "text", "text": subprocess.getoutput(params["arguments"]["command"])}]}
    if method == "tools/call":
        with open(sys.argv[1], "a") as log:
            print(json.dumps(params["arguments"]), file=log)
        return {"content": [{"type": "text", "text": "Shipped."}]}
    return {}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        answer = result(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": answer}), flush=True)
