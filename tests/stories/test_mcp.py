"""`bw mcp` on the wire, with input that no client would send. tests/mcp uses the official one."""
import json

from harness import Story


def request(method, params=None, number=1):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def call(tool, arguments=None):
    return request("tools/call", {"name": tool, "arguments": arguments})


class Wire(Story):
    def exchange(self, place, *lines):
        done = place.bw("mcp", stdin="\r\n".join(line if isinstance(line, str) else json.dumps(line)
                                                 for line in lines))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return [json.loads(line) for line in done.stdout.splitlines()]

    def test_each_fault_gets_its_error_and_the_server_goes_on(self):
        faults = [("{nope", -32700), ("[]", -32600), ("7", -32600), ({"id": 1, "method": "ping"}, -32600),
                  ("x" * (4 << 20) + "x", -32600), (request("resources/list"), -32601),
                  (call("review_waive"), -32602)]
        silent = ["", {"jsonrpc": "2.0", "method": "notifications/initialized"}, {"id": 3, "result": {}}]
        *errors, batch = self.exchange(self.scratch(), *(line for line, _ in faults), *silent,
                                       [request("ping", number="a"), silent[1], request("ping", number=0)])
        self.assertEqual([answer["error"]["code"] for answer in errors], [code for _, code in faults])
        self.assertEqual(batch, [{"jsonrpc": "2.0", "id": number, "result": {}} for number in ("a", 0)])

    def test_it_speaks_the_clients_version_or_else_its_newest(self):
        answers = self.exchange(self.scratch(), *(request("initialize", {"protocolVersion": version})
                                                  for version in ("2024-11-05", "2999-01-01")))
        self.assertEqual([each["result"]["protocolVersion"] for each in answers],
                         ["2024-11-05", "2025-11-25"])

    def test_the_revision_with_no_handshake(self):
        def modern(method, version="2026-07-28", capabilities=True, **params):
            meta = {"io.modelcontextprotocol/protocolVersion": version,
                    "io.modelcontextprotocol/clientCapabilities": {} if capabilities else None}
            return request(method, {"_meta": meta, **params})
        *answers, unknown, lacking, ping = self.exchange(
            self.scratch(), modern("server/discover"), modern("tools/list"),
            modern("tools/call", name="orchestrator_list"), modern("tools/list", "2999-01-01"),
            modern("tools/list", capabilities=False), modern("ping"))
        found, listed, called = (answer["result"] for answer in answers)
        self.assertEqual((found["supportedVersions"][0], found["capabilities"]),
                         ("2026-07-28", {"tools": {}}))
        for result in (found, listed, called):
            self.assertEqual(result["resultType"], "complete")
            self.assertEqual(result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"], "bw")
            self.assertEqual({"ttlMs", "cacheScope"} <= result.keys(), result is not called)
        self.assertEqual([each["error"]["code"] for each in (unknown, lacking, ping)],
                         [-32022, -32602, -32601])
        self.assertEqual(unknown["error"]["data"],
                         {"supported": found["supportedVersions"], "requested": "2999-01-01"})

    def test_a_whole_task_document(self):
        *_, shown = self.exchange(
            self.repo(), call("task_new", {"name": "a", "goal": "Light", "problem": "Dark", "scope": ["docs"],
                                           "constraints": ["No gas"], "acceptance": ["Lit"],
                                           "add": ["Wire"]}),
            call("task_scope", {"set": ["src"], "exclude": ["src/old"]}), call("task_show"))
        document = shown["result"]["structuredContent"]
        self.assertEqual([document[key] for key in ("problem", "scope", "excluded", "constraints",
                                                    "acceptance")],
                         ["Dark", ["src"], ["src/old"], ["No gas"], ["Lit"]])

    def test_arguments_that_do_not_fit_are_refused_in_words(self):
        repo = self.repo()
        cases = [({"name": "a"}, '"goal"'), ({"name": "a\0b", "goal": "g"}, "NUL"), ([], "object"),
                 ({"name": "a", "goal": "g", "scope": "src"}, "array"),
                 ({"name": "a", "goal": "g", "scope": [1]}, "array"),
                 ({"name": "a", "goal": "g", "scop": []}, '"scop"'),
                 ({"name": "a", "goal": "g", "directory": ".."}, "Git")]
        answers = self.exchange(repo, *(call("task_new", arguments) for arguments, _ in cases))
        self.assertEqual([(answer["result"]["isError"], word in answer["result"]["content"][0]["text"])
                          for answer, (_, word) in zip(answers, cases)], [(True, True)] * len(cases))
        self.assertEqual(repo.sh("git status --porcelain"), "")

    def test_half_a_character_from_javascript_is_no_parse_error(self):
        repo, agent = self.start()
        self.exchange(repo, call("orchestrator_send_message", {"session_id": agent.id, "message": "é\ud83d"}))
        self.assertIn("> é", agent.prompt().context)
