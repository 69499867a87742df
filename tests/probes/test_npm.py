"""Publishing, with the real npm against a real registry."""
import unittest
import uuid

from effects import WAIT, EffectStory, outcomes, permissive
from harness import Agent
from registry import Relay, Verdaccio

verdaccio = None


def setUpModule():
    global verdaccio
    verdaccio = Verdaccio()
    unittest.addModuleCleanup(verdaccio.close)
    verdaccio.wait()


class Publishing(EffectStory):
    def setUp(self):
        """The user's registry is an empty one. Only the project's own settings lead to Verdaccio."""
        self.relay, empty, self.app = self.own(Relay(verdaccio)), self.own(Relay()), self.repo(permissive())
        self.name = f"@s{uuid.uuid4().hex}/"
        self.app.write("../.npmrc", f"registry={empty.url}\n{self.relay.url[5:]}:_authToken=dummy\n"
                                    "fetch-retries=0\nupdate-notifier=false\n")
        self.app.write(".npmrc", f"registry={self.relay.url}\n")
        self.package(".", "root", workspaces=["packages/*"])
        self.package("packages/a", "a")
        self.package("packages/b", "b")
        self.app.commit()
        self.agent = Agent(self.app)

    def package(self, folder, name, **fields):
        self.app.write(f"{folder}/package.json", {"name": self.name + name, "version": "1.0.0", **fields})

    def breaks(self, line, *faults):
        self.relay.faults = list(faults)
        self.assertPasses(self.agent.bash(line))
        self.assertEqual((outcomes(self.app)[-1], self.relay.faults), ("unknown", []))

    def test_a_version_whose_answer_was_lost_is_published_once(self):
        self.breaks("npm publish", "drop")
        self.assertEqual(verdaccio.versions(self.name + "root"), ["1.0.0"])
        self.relay.down = True
        self.assertDenied(self.agent.propose("npm publish"), WAIT, "`npm view` gave no answer", "503")
        self.relay.down = False
        self.app.commit()
        self.assertRepeats(self.agent, "npm publish --tag next", "pnpm publish", "cd src && npm publish")

    def test_a_version_that_the_line_makes_is_bound_afterwards(self):
        self.assertRuns(self.agent, "npm publish")
        self.breaks("npm version patch && npm publish", "refuse")
        self.assertProbed(self.app, "failed", saying=f"has no {self.name}root@1.0.1")
        self.breaks("npm version patch && npm publish", "drop")
        self.assertRepeats(self.agent, "npm publish")
        self.assertEqual(verdaccio.versions(self.name + "root"), ["1.0.0", "1.0.2"])

    def test_each_package_of_a_monorepo_is_its_own(self):
        self.breaks("cd packages/a && npm publish", "drop")
        self.assertProbed(self.app, "success", saying=f"{self.name}a@1.0.0")
        self.assertRepeats(self.agent, "npm publish -w packages/a", f"npm publish --workspace={self.name}a",
                           "npm publish ./packages/a", f"pnpm --filter {self.name}a publish")
        self.breaks("npm publish -w packages/b", "refuse")
        self.assertRuns(self.agent, "cd packages/b && npm publish")
        self.assertRepeats(self.agent, "npm publish --workspaces")
        self.assertNew(self.app, "npm publish")

    def test_half_of_a_monorepo_is_for_a_person(self):
        self.breaks("npm publish --workspaces", None, "refuse")
        self.assertProbed(self.app, "unknown", saying="only a part was published")

    def test_a_tarball_and_a_registry_on_the_line(self):
        self.app.sh("rm .npmrc && mv $(npm pack --silent) packed.tgz")
        self.breaks(f"npm publish packed.tgz --registry {self.relay.url}", "drop")
        self.assertRepeats(self.agent, f"npm publish --registry {self.relay.url}")
        self.assertNew(self.app, "npm publish")

    def test_the_registry_of_the_scope_in_the_manifest(self):
        self.app.sh("rm .npmrc")
        self.package(".", "root", publishConfig={f"{self.name[:-1]}:registry": self.relay.url})
        self.breaks("npm publish", "drop")
        self.assertProbed(self.app, "success")

    def test_the_registry_in_the_manifest(self):
        self.app.sh("rm .npmrc")
        self.package(".", "root", publishConfig={"registry": self.relay.url})
        self.breaks("npm publish", "drop")
        self.assertProbed(self.app, "success")

    def test_a_registry_that_the_probe_would_not_ask(self):
        self.app.sh("cat ~/.npmrc .npmrc > ~/other && rm .npmrc")
        self.breaks("npm publish --userconfig ~/other", "drop")
        self.assertDenied(self.agent.propose("npm publish"), WAIT)
