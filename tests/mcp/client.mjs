// The official client, connected to `bw mcp`. It prints the server's tools, and then for each line on stdin,
// which is a call, the result. Its argument is the folder in which the SDK is installed.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const load = createRequire(`${process.argv[2]}/`);
const { Client } = load("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = load("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "story", version: "1" });
client.onerror = (fault) => {
  console.error(fault);
  process.exitCode = 1;
};
await client.connect(new StdioClientTransport({ command: "bw", args: ["mcp"], env: process.env }));
await client.ping();
console.log(JSON.stringify((await client.listTools()).tools));
for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
}
await client.close();
