"""A change in OpenSpec's layout, for the stories with and without the real `openspec`."""
from harness import Agent, Story
from words_project import furnish, tdd_policy

CHANGE = "add-greeting"
FOLDER = f"openspec/changes/{CHANGE}"
SPEC = f"{FOLDER}/specs/{CHANGE}/spec.md"


class SpecStory(Story):
    def begin(self):
        self.here = furnish(self.repo(tdd_policy("strict")))
        self.agent = Agent(self.here)
        self.assertExit(self.sdd("new"), 0, FOLDER, "Next: proposal")
        return self.here, self.agent

    def sdd(self, command):
        return self.here.bw("sdd", command, CHANGE)

    def fill(self, *paths):
        """Keeps the template's own words, so that it is the template that gets validated."""
        for path in paths or (f"{FOLDER}/proposal.md", SPEC, f"{FOLDER}/design.md"):
            self.agent.write(path, self.here.read(path).replace("TO-WRITE", "Greeting"))

    def implement(self):
        for path in ("tests/words", "src/app.txt"):
            self.agent.write(path, "ok hello\n")
            self.agent.bash("./check.sh")
        for task in self.here.json("sdd", "status", CHANGE)["tasks"]:
            self.assertExit(self.here.bw("task", "done", CHANGE, task["id"]), 0)
