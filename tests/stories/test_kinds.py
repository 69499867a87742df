"""The newer kinds under a policy, hosts' tools, and publishes. Every outside tool is a stand-in."""
import json

from effects import REPEAT, EffectStory, outcomes, permissive
from harness import Agent

APPLY = "kubectl apply -f k8s/"
POLICY = ".better-workflows/policy.json"


def verdict(repo, line):
    return json.loads(repo.bw("check-command", line).stdout)["decision"]


class NewerKinds(EffectStory):
    def test_a_policy_that_does_not_name_one_only_has_it_recorded(self):
        app, agent = self.start({"actions": {"default": "deny", "rules": {"gh-release": "allow"}}})
        app.program("kubectl", "exit 0")
        self.assertRuns(agent, APPLY, APPLY)
        self.assertIn("only recorded", app.bw("policy").stdout)
        self.stall(agent, "gh release edit v1")
        self.assertNew(app, f"{APPLY} && {APPLY}", f"for n in a b; do {APPLY} | tail; done", "kubectl $verb")

    def test_it_asks_where_a_rule_says_so_or_there_is_no_policy(self):
        app, agent = self.start({"actions": {"rules": {"deploy": "deny", "remote-write": "allow"}}})
        app.program("scp", "exit 0")
        self.assertRuns(agent, "scp a host.invalid:b")
        self.assertEqual([verdict(app, line) for line in (APPLY, "scp a host.invalid:b", "kubectl $verb")],
                         ["deny", "ask", "ask"])
        bare = self.repo()
        bare.sh(f"git rm -qr {POLICY} && git commit -qm none && rm -rf .git/better-workflows")
        self.assertEqual(verdict(bare, APPLY), "ask")

    def test_a_custom_kind_takes_the_place_of_its_namesake(self):
        app, agent = self.start(permissive(actions={"custom": [{"kind": "deploy", "argv": [["true"]]}]}))
        self.assertRuns(agent, "true")
        self.assertRepeats(agent, "true")
        self.assertEqual(json.loads(app.bw("check-command", APPLY).stdout)["actions"], [])

    def test_the_current_cluster_may_be_local(self):
        app = self.repo({"actions": {"rules": {"deploy": "ask"}}})
        app.write("../.kube/config", "kind: Config\r\ncurrent-context: \"kind-dev\"\r\n")
        app.write("prod.yaml", "current-context: prod\n")
        self.assertNew(app, APPLY)
        for line in (f"{APPLY} --context prod", f"KUBECONFIG=prod.yaml {APPLY}",
                     f"kubectl config use-context prod && {APPLY}"):
            self.assertEqual(verdict(app, line), "ask", line)


class Tools(EffectStory):
    def test_a_tool_and_a_command_are_one_merge(self):
        app, agent = self.start()
        app.program("gh", "exit 1")
        app.sh("git remote set-url origin git@github.com:acme/app.git")
        pull = {"owner": "Acme", "repo": "app", "pullNumber": 7}
        self.assertPasses(agent.tool("mcp__github__merge_pull_request", **pull))
        agent.succeed()
        self.assertRepeats(agent, "gh pr merge 7 -s", "gh api -X PUT repos/{owner}/{repo}/pulls/7/merge")
        self.assertNew(app, "gh pr merge 8 -s")

    def test_gitlab_merges_once_and_knows_a_queue(self):
        app, agent = self.start()
        app.sh("git remote set-url origin git@lab.invalid:a/b/c.git")
        app.program("glab", 'echo "{\\"iid\\": 7, \\"state\\": \\"$(cat ~/state)\\"}"')
        for state in ("opened", "merged"):
            app.write("../state", state)
            self.assertRuns(agent, "glab mr merge 7")
        request = {"project_id": "a%2Fb%2Fc", "merge_request_iid": 7}
        self.assertDenied(agent.tool("mcp__gitlab__merge_merge_request", **request), REPEAT)

    def test_a_line_that_a_tool_ran_is_settled_by_a_probe(self):
        app, agent = self.start()
        app.commit()
        self.assertPasses(agent.tool("mcp__runner__run", command="git push"))
        agent.succeed()
        self.assertProbed(app, "failed")
        self.assertDenied(agent.tool("mcp__runner__run", command=f"rm {POLICY}"), "policy")
        self.assertDenied(agent.tool("mcp__files__edit_file", path=POLICY), "policy")


class Publishes(EffectStory):
    def setUp(self):
        self.app = self.repo(permissive())
        self.app.write("package.json", {"name": "demo", "version": "1.9.3"})
        self.app.write("Cargo.toml", '[package]\nname = "demo"\nversion = "1.0.0"\n')
        for tool in ("npm", "yarn", "cargo", "twine"):
            self.app.program(tool, "exit 0")
        self.agent = Agent(self.app)

    def test_a_rehearsal_does_not_use_up_the_real_one(self):
        self.assertRuns(self.agent, "TWINE_REPOSITORY=testpypi twine upload a.whl", "twine upload a.whl",
                        "cargo publish --registry staging", "cargo publish --workspace --exclude demo",
                        "cargo publish", "npm publish --registry https://staging.invalid", "npm publish")
        self.assertRepeats(self.agent, "twine upload -r testpypi a.whl", "cargo publish --registry crates-io",
                           "npm publish --registry https://registry.npmjs.org/")
        self.app.write(".npmrc", "registry = https://staging.invalid/\r\n")
        self.assertRepeats(self.agent, "npm publish")

    def test_yarn_publishes_the_version_that_it_sets(self):
        self.assertRuns(self.agent, "npm publish", "yarn publish --minor", "yarn publish --new-version 3.0.0")
        self.assertRepeats(self.agent, "yarn publish --new-version 1.10.0")

    def test_the_probe_asks_the_registry_of_the_scope(self):
        self.app.write("package.json", {"name": "@a/b", "version": "1.0.0",
                                        "publishConfig": {"@a:registry": "https://own.invalid"}})
        self.app.program("npm", 'case "$*" in *--@a:registry=https://own.invalid*)\n'
                                'echo \'["1.0.0"]\';; *) exit 1; esac')
        self.assertPasses(self.agent.bash("npm publish"))
        self.assertEqual(outcomes(self.app), ["unknown"])
        self.assertProbed(self.app, "success")
