"""The C examples of the manual, built against the installed copy through pkg-config."""
import json
import os
import shlex
from pathlib import Path

from harness import BW, POLICY, Story, policy

PREFIX = BW.parent.parent
EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"


class Examples(Story):
    def build(self, repo, name, packages):
        search = os.pathsep.join([f"{PREFIX}/lib/pkgconfig", os.environ.get("PKG_CONFIG_PATH", "")])
        flags = repo.sh(f"pkg-config --cflags --libs {packages}", env={"PKG_CONFIG_PATH": search})
        program = repo.home / name
        self.assertExit(repo.run(["cc", "-Wall", "-Werror", EXAMPLES / f"{name}.c", "-o", program,
                                  *shlex.split(flags), f"-Wl,-rpath,{PREFIX}/lib"]), 0)
        return program

    def test_the_completion_check(self):
        repo = self.repo()
        program = self.build(repo, "completion", "libbw")
        self.assertExit(repo.run([program]), 2, "test is not fresh")
        repo.bw("run", "--kind", "test", "./check.sh")
        self.assertExit(repo.run([program]), 0)
        self.assertExit(repo.run([program], cwd=".."), 2, "not in a Git work tree")

    def test_the_adapter(self):
        repo = self.repo(policy(rules={"deploy": "ask"}))
        program = self.build(repo, "adapter", "libbw-workflow jansson")

        def send(event, **fields):
            payload = {"event": event, "session": "s1", "cwd": str(repo.dir), **fields}
            return json.loads(repo.run([program], stdin=json.dumps(payload)).stdout)

        def shell(call, line):
            answer = send("before", id=call, tool="shell", command=line)
            if "block" not in answer:
                code = repo.run(["bash", "-c", line]).returncode
                send("after", id=call, tool="shell", command=line, exit=code)
            return answer.get("block")

        self.assertIn("test", send("start")["model"])
        self.assertIsNone(shell("1", "echo ok, edited > src/app.txt"))
        self.assertIn("test is missing", send("stop")["block"])
        self.assertIsNone(shell("2", "./check.sh"))
        self.assertEqual(send("stop"), {"user": "bw: test ✓ · 1 file +1 −1"})
        self.assertIsNone(shell("3", "git commit -qam edit && git push -q"))
        self.assertIn("already", shell("4", "git push origin main"))
        self.assertIn("bw approve", shell("5", "./deploy.sh"))
        self.assertIn("policy", send("before", id="6", tool="write", path=POLICY)["block"])
        self.assertIn("block", json.loads(repo.run([program], stdin="{ cut off").stdout))
