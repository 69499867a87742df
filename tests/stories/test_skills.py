"""The skills as `bw install` writes them, and the reviewer agents at the gate."""
import re

from clients import with_clients
from harness import BW, Agent, Story

AGENTS = BW.parent.parent / "share/bw/agents"
WORK = ["bw-review", "bw-sdd", "bw-task", "bw-tdd"]
VIEWS = ["bw-agents", "bw-changes", "bw-profiles", "bw-status"]


def skills(folder):
    return sorted(file.parent.name for file in folder.glob("skills/*/SKILL.md"))


class Skills(Story):
    def test_they_come_and_go_unseen_by_git(self):
        repo = with_clients(self.repo(), "codex", "gemini", "qwen", "pi")
        exclude = repo.read(".git/info/exclude")
        self.assertExit(repo.bw("install"), 0)
        for host in ("codex", "gemini", "qwen"):
            self.assertEqual(skills(repo.dir / f".{host}"), sorted(WORK + VIEWS))
        self.assertEqual(skills(repo.dir / ".pi"), WORK)
        self.assertEqual(repo.sh("git status --porcelain"), "")
        self.assertExit(repo.bw("uninstall"), 0)
        self.assertEqual([*repo.dir.glob(".*/skills")], [])
        self.assertEqual(repo.read(".git/info/exclude"), exclude)

    def test_a_skill_of_the_persons_own_is_kept(self):
        repo = with_clients(self.repo(), "qwen")
        repo.write("../.qwen/skills/bw-task/SKILL.md", "Mine.\n")
        self.assertExit(repo.bw("install", "qwen", "--user"), 0)
        self.assertEqual(skills(repo.home / ".qwen"), sorted(WORK + VIEWS))
        self.assertExit(repo.bw("uninstall", "qwen", "--user"), 0)
        self.assertEqual(skills(repo.home / ".qwen"), ["bw-task"])
        self.assertEqual(repo.read("../.qwen/skills/bw-task/SKILL.md"), "Mine.\n")


class Reviewers(Story):
    def test_each_reads_and_submits_as_its_prompt_shows_and_changes_nothing(self):
        repo = self.repo()
        agent = Agent(repo)
        repo.write("src/app.txt", "changed\n")
        review = repo.json("review", "start", "--risk", "high")
        self.assertEqual(len(review["lenses"]), 4)
        for lens, prefix in zip(review["lenses"], ("bw:", "bw-") * 2):
            with self.subTest(lens):
                [line] = re.findall(r"```sh\n(.*?)```", (AGENTS / f"review-{lens}.md").read_text(), re.S)
                agent.subagent = {"agent_id": lens, "agent_type": f"{prefix}review-{lens}"}
                self.assertPasses(agent.bash(f"bw review diff {review['id']}"))
                # Words in a finding are not commands.
                self.assertPasses(agent.bash(line.replace("ID", review["id"])
                                             .replace("...", "it's `git push` > src/a.c; $(rm x)")))
                self.assertDenied(agent.write("src/app.txt", "mended\n"), "review agent may not change files")
                self.assertDenied(agent.propose("sed -i s/a/b/ src/app.txt"), "review agent")
                self.assertDenied(agent.propose("git push"), "no side effect")
                for steering in (f"bw review abandon {review['id']}", "bw tdd exempt --why none",
                                 f"echo [] | bw review lens {review['id']} other"):
                    self.assertDenied(agent.propose(steering), "leave it to the parent")
        self.assertEqual(repo.json("review", "finish", review["id"])["state"], "correction_required")
