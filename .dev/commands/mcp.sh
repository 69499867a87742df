# mcp
# Use bw mcp through the official MCP SDK's client

need build hosts
sdk=$root/.cache/mcp/sdk-1.32.2
if [ ! -f "$sdk/complete" ]; then
	step "Installing the MCP SDK into $sdk"
	mkdir -p "$sdk"
	quietly npm install --no-audit --no-fund --ignore-scripts --prefix "$sdk" @modelcontextprotocol/sdk@1.32.2
	touch "$sdk/complete"
fi
install_to_scratch
step "Testing with the MCP SDK"
BW=$prefix/bin/bw MCP_SDK=$sdk PYTHONPATH=tests/stories python3 -B -m unittest discover -v -s tests/mcp "$@"
