# mcp
# Use bw mcp through the official MCP SDK's client

need build hosts
export MCP_SDK=$root/.cache/mcp/sdk-1.32.2
private_copy npm @modelcontextprotocol/sdk@1.32.2 "$MCP_SDK"
test_installed tests/mcp -v "$@"
