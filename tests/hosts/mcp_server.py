"""An MCP server on stdio with one tool, `ship`, which adds a line to the file named by its argument."""
import json
import sys


def result(method, params):
    if method == "initialize":
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}},
                "serverInfo": {"name": "shop", "version": "1"}}
    if method == "tools/list":
        return {"tools": [{"name": "ship", "description": "Ships.", "inputSchema": {"type": "object"}}]}
    if method == "tools/call":
        with open(sys.argv[1], "a") as log:
            print(json.dumps(params["arguments"]), file=log)
        return {"content": [{"type": "text", "text": "Shipped."}]}
    return {}


for request in map(json.loads, sys.stdin):
    if "id" in request:
        answer = result(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": answer}), flush=True)
