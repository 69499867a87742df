"""`bw mcp`, used through the official SDK's client, which validates every message. Run by ./dev mcp."""
import json
import os
import subprocess
from pathlib import Path

from harness import Agent, Story


class Client(Story):
    def connect(self, place):
        self.node = subprocess.Popen(["node", Path(__file__).with_name("client.mjs"), os.environ["MCP_SDK"]],
                                     cwd=place.dir, env=place.env, text=True, encoding="utf-8",
                                     stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.addCleanup(self.disconnect)
        return {tool["name"]: tool for tool in json.loads(self.node.stdout.readline())}

    def disconnect(self):
        self.node.communicate(timeout=60)
        self.assertEqual(self.node.returncode, 0)

    def result(self, tool, arguments):
        print(json.dumps({"name": tool, "arguments": arguments}), file=self.node.stdin, flush=True)
        return json.loads(self.node.stdout.readline())

    def call(self, tool, **arguments):
        result = self.result(tool, arguments)
        self.assertFalse(result["isError"], result)
        self.assertEqual(json.loads(result["content"][0]["text"]), result["structuredContent"])
        return result["structuredContent"]

    def assertRefused(self, word, tool, **arguments):
        result = self.result(tool, arguments)
        self.assertTrue(result["isError"], result)
        self.assertIn(word, result["content"][0]["text"])

    def test_it_offers_nothing_of_the_persons_and_starts_outside_a_repository(self):
        tools = self.connect(self.scratch())
        self.assertEqual({name.split("_")[0] for name in tools}, {"orchestrator", "status", "task", "review"})
        self.assertNotIn("review_waive", tools)
        self.assertEqual(self.call("orchestrator_list"), {"sessions": []})
        self.assertRefused("Git", "status")
        self.assertRefused("not running inside", "orchestrator_session_id")

    def test_messages(self):
        repo, other = self.start()
        self.connect(repo)
        own = Agent(repo, env={"CLAUDE_PID": str(self.node.pid)})
        self.assertEqual(self.call("orchestrator_session_id")["id"], own.id)
        self.assertCountEqual(self.call("orchestrator_list")["sessions"], [own.id, other.id])
        sent = self.call("orchestrator_send_message", session_id=other.id, message="Done ✓")
        self.assertTrue(sent["accepted"])
        self.assertMentions(other.prompt().context, own.id, "> Done ✓")
        other.event("SessionEnd", reason="other")
        self.assertRefused("no live session", "orchestrator_send_message", session_id=other.id, message="x")

    def test_a_task_is_ticked_only_on_fresh_evidence(self):
        repo, agent = self.start()
        self.connect(repo)
        self.assertEqual(self.call("task_new", name="work", goal="Work", scope=["src"])["scope"], ["src"])
        task = self.call("task_add", name="work", text="Do it")["id"]
        changed = self.call("task_change", name="work", why="Asked", scope=["docs"], add=["More"],
                            next_step="Go")
        self.assertEqual((changed["scope"], len(changed["tasks"]), changed["nextStep"]),
                         (["src", "docs"], 2, "Go"))
        self.assertRefused("test", "task_done", name="work", id=task)
        agent.bash("./check.sh")
        self.assertTrue(self.call("status")["completion"]["ok"])
        self.assertEqual(self.call("task_done", name="work", id=task)["tasks"][0]["proof"], "fresh")
        self.assertIn("1 of 2", self.call("task_resume")["text"])
        self.assertEqual(self.call("task_list", directory="src"), repo.json("task", "list"))

    def test_a_review(self):
        repo, agent = self.start()
        self.connect(repo)
        repo.write("src/app.txt", "ok, changed\n")
        agent.bash("./check.sh")
        dropped = self.call("review_start", risk="high")["id"]
        self.assertEqual(self.call("review_abandon", id=dropped)["state"], "abandoned")
        review = self.call("review_start", risk="high")
        self.assertIn("+ok, changed", self.call("review_diff", id=review["id"])["patch"])
        self.assertRefused(review["lenses"][0], "review_finish", id=review["id"])
        for lens in review["lenses"]:
            self.call("review_lens", id=review["id"], lens=lens, findings=[{"severity": "suggestion"}])
        self.assertEqual(self.call("review_finish", id=review["id"])["state"], "approved")
        self.assertEqual(self.call("review_show", id=review["id"]), self.call("review_list")["reviews"][0])
