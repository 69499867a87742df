"""Everyday lines through the hook: harmless ones go on, side effects are seen, and checks count."""
import unittest

from harness import Agent, Story, policy

NOTHING_ALLOWED = {"actions": {"default": "deny"}, "opaque": "deny"}


class Everyday(Story):
    def test_ordinary_work_needs_no_answer_even_without_a_policy(self):
        _, agent = self.start(False)
        self.each([
            "git commit -m \"$(cat <<'EOF'\nIt's done (at last)\nEOF\n)\"",
            'echo "$HOME"',
            "ls | xargs wc -l",
            "command -v node",
            "source .venv/bin/activate && pytest",
            "ls # it's short",
        ], lambda line: self.assertPasses(agent.propose(line)))

    def test_a_change_of_directory_does_not_unsettle_an_allowed_push(self):
        repo, agent = self.start()
        repo.commit()
        self.assertPasses(agent.bash(f"cd '{repo.dir}' && git push"))

    def test_what_only_looks_like_a_side_effect_is_none(self):
        _, agent = self.start(NOTHING_ALLOWED)
        self.each([
            "git push --dry-run",
            "git push --help",
            "npm publish --dry-run",
            "npm test -- publish",
            "wget -T 5 https://example.invalid",
            "curl -G -d q=1 https://example.invalid",
            "curl -X POST localhost:8000/items",
            "gh api graphql -f query='{ viewer { login } }'",
        ], lambda line: self.assertPasses(agent.propose(line)))

    def test_publishing_and_writing_to_github_have_kinds(self):
        _, agent = self.start(NOTHING_ALLOWED)
        for kind, lines in {
            "package-publish": ["cargo publish", "twine upload dist/*", "docker push a/b", "npm unpublish a",
                                "lerna publish"],
            "git-push": ["git subtree push -P docs origin pages"],
            "gh-write": ["gh pr close 1", "gh pr comment 1 -b a", "gh issue create -t a",
                         "gh repo delete a/b", "gh workflow run ci"],
        }.items():
            for line in lines:
                with self.subTest(line):
                    self.assertDenied(agent.propose(line), kind)

    def test_an_alias_for_push_is_a_push(self):
        repo, agent = self.start(NOTHING_ALLOWED)
        repo.sh("git config alias.up 'push -u' && git config alias.ship '!git add -A && git up' && "
                "git config alias.st status")
        self.each(["git up", "git ship"], lambda line: self.assertDenied(agent.propose(line), "git-push"))
        self.assertPasses(agent.propose("git st"))

    def test_a_push_in_a_here_document_is_not_recorded_and_blocks_nothing(self):
        repo, agent = self.start()
        repo.commit()
        self.assertPasses(agent.bash("cat > release.sh <<'EOF'\ngit push\nEOF"))
        self.assertEqual(repo.records("action.begun"), [])
        self.assertPasses(agent.bash("git push"))
        self.assertEqual(len(repo.records("action.begun")), 1)


class Checks(Story):
    def test_common_test_commands_count_without_being_named(self):
        repo = self.repo({"completion": {"require": ["test"]}})
        for tool in ("make", "ctest", "uv", "poetry", "python", "dotnet", "cargo", "rspec", "npm", "pnpm",
                     "yarn"):
            repo.program(tool, "exit 0")
        repo.write("mvnw", "#!/bin/sh\n")
        agent = Agent(repo)
        for line in ("make test", "make check", "ctest", "uv run pytest", "poetry run pytest",
                     "python -m unittest", "dotnet test", "cargo nextest run", "./mvnw test", "rspec",
                     "npm -w api test", "pnpm --filter api test", "yarn run test"):
            with self.subTest(line):
                agent.write("docs/guide.md", line)
                self.assertNotFresh(repo)
                agent.bash(line)
                self.assertFresh(repo)

    def test_output_may_go_to_a_file_that_is_no_part_of_the_tree(self):
        def counts(line):
            repo, agent = self.start(policy(evidence={"ignore": ["*.log"]}))
            agent.bash(line)
            self.assertFresh(repo)
        self.each(["./check.sh > out.log", './check.sh > "$TMPDIR/out" 2>&1', "echo x > a.log && ./check.sh",
                   "./check.sh > out.log; code=$?; tail out.log; exit $code"], counts)


if __name__ == "__main__":
    unittest.main()
