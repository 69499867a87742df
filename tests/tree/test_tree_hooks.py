"""What keeps the hooks quick changes none of their answers."""
import os
import random
import unittest

from harness import BW, STATE, Agent, Story, policy


class PlainHooks(Story):
    def test_they_start_no_git_scan_no_tree_and_load_no_libgit2(self):
        repo, agent = self.start()
        agent.write("src/app.txt", "ok, edited\n")
        repo.sh(f"rm -r {STATE}/cache")
        repo.program("git", "echo $* >> ~/git-ran")
        repo.env.update(LD_DEBUG="files", LD_DEBUG_OUTPUT=str(repo.home / "loaded"))
        hook = BW.parent.parent / "libexec/bw/bw-hook-claude"
        for tool, tool_input in [("Bash", {"command": "grep -rn ok src | head"}),
                                 ("Write", {"file_path": str(repo.dir / "new"), "content": ""})]:
            for event in ("PreToolUse", "PostToolUse"):
                payload = agent.payload(event, tool_name=tool, tool_input=tool_input, tool_use_id=tool)
                done = repo.run([hook], stdin=payload)
                self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertFalse((repo.home / "git-ran").exists())
        self.assertFalse((repo.dir / STATE / "cache").exists())
        for trace in repo.home.glob("loaded.*"):
            self.assertIn("libbw", trace.read_text())
            self.assertNotIn("libgit2", trace.read_text())


class Checkpoint(Story):
    def history(self):
        """Long enough for a checkpoint, behind which lie a pass, a done deploy and a failure."""
        repo, agent = self.start()
        agent.bash("./check.sh")
        agent.bash("./deploy.sh 0 first")
        for number in range(12):
            agent.write("src/app.txt", f"bad {number}\n")
            agent.bash("./check.sh")
            if number == 0:
                self.assertFalse((repo.dir / STATE / "checkpoint").exists())
        agent.write("src/app.txt", "ok\n")
        return repo, agent

    def answers(self, repo):
        status = repo.status()
        repo.write("src/app.txt", "bad 0\n")
        earlier = repo.evidence()["status"]
        repo.write("src/app.txt", "ok\n")
        return status, earlier, repo.json("check-command", "./deploy.sh 0 first")

    def test_no_damage_to_it_or_to_the_lock_file_changes_an_answer(self):
        repo, agent = self.history()
        self.assertDenied(agent.propose("./deploy.sh 0 first"), "already")
        expected, chance = self.answers(repo), random.Random(1)
        self.assertEqual((repo.evidence()["status"], expected[1]), ("fresh", "failed"))
        for name in ("checkpoint", "ledger.flock"):
            file = repo.dir / STATE / name
            sound = file.read_bytes()
            flipped = [sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1:]
                       for at in chance.sample(range(len(sound)), 6)]
            for damaged in (None, b"", sound[:-1], sound + b"x", bytes(len(sound)), *flipped):
                file.unlink()
                if damaged is not None:
                    file.write_bytes(damaged)
                self.assertEqual(self.answers(repo), expected, (name, damaged))

    def test_an_older_one_or_another_ledgers_changes_no_answer(self):
        repo, agent = self.history()
        file = repo.dir / STATE / "checkpoint"
        strangers = [file.read_bytes(), (self.history()[0].dir / STATE / "checkpoint").read_bytes()]
        for _ in range(12):
            agent.bash("./check.sh")
        self.assertNotIn(file.read_bytes(), strangers)
        expected = self.answers(repo)
        for stranger in strangers:
            file.write_bytes(stranger)
            self.assertEqual(self.answers(repo), expected)


class CleanUp(Story):
    def test_a_new_session_removes_what_old_ones_left(self):
        repo, agent = self.start(policy(check={"run": ["./check.sh"]}))
        agent.write("src/app.txt", "ok, edited\n")
        self.assertExit(repo.bw("check"), 0)
        state = repo.dir / STATE
        left = {file for folder in ("sessions", "logs") for file in (state / folder).iterdir()}
        self.assertEqual({file.parent.name for file in left}, {"sessions", "logs"})
        for file in state.rglob("*"):
            os.utime(file, (10**9, 10**9))
        Agent(repo)
        self.assertEqual([file for file in left if file.exists()], [])
        self.assertFresh(repo)


if __name__ == "__main__":
    unittest.main()
