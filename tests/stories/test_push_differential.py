"""Random pushes through the hooks, with git as the judge of which refs they set.

BW_PUSHES sets the number of rounds and BW_SEED the first one. The git under test is the first on the PATH.
"""
import hashlib
import os
import random
import shutil

from effects import EffectStory, outcomes, permissive
from harness import Agent

ROUNDS = int(os.environ.get("BW_PUSHES", 4))
SEED = int(os.environ.get("BW_SEED", 1))
REMOTES = ("remote", "fork", "third")

# Each remote has main, old, gone and v0. Here main and old are ahead, and redone has been rewritten.
HISTORY = """set -e
git branch old; git branch gone; git tag -am zero v0; git tag released
git checkout -qb redone; git commit -q --allow-empty -m first
git push -q origin old gone redone v0 released; git tag -d released
git commit -q --allow-empty --amend -m second
git checkout -q old; git commit -q --allow-empty -m old; git tag -am side side
git checkout -qb topic main; git commit -q --allow-empty -m topic; git branch -qu origin/old
git checkout -q main; git commit -q --allow-empty -m new; git tag -am one v1; git tag light
git branch -qD gone; cp -R ~/remote.git ~/fork.git; cp -R ~/remote.git ~/third.git
git remote add fork ~/fork.git; git fetch -q --no-tags fork
"""

SETTINGS = [
    [f"push.default {mode}" for mode in ("current", "upstream", "matching", "simple")],
    ["remote.pushDefault fork"],
    ["branch.main.pushRemote fork", "branch.topic.pushRemote fork"],
    [f"remote.origin.push '{spec}'" for spec in (
        "refs/heads/*:refs/heads/qa/*", "HEAD", "HEAD:refs/for/main", "+refs/heads/*:refs/heads/*",
        "refs/heads/main:refs/heads/live")],
    ["push.followTags true"],
    ["push.autoSetupRemote true"],
    ["url.$HOME/third.git.insteadOf ~/remote.git", "url.$HOME/third.git.pushInsteadOf ~/remote.git"],
    ["url.$HOME/fork.git.insteadOf ~/third.git"],
    ["--add remote.origin.url ~/fork.git", "remote.origin.pushurl ~/third.git"],
]
MEANWHILE = ["git tag -fam moved v0", "git -C ~/remote.git branch -D old", "git -C ~/fork.git tag -d v0",
             "git update-ref -d refs/remotes/origin/old"]
REFSPECS = ["main", "HEAD", "@", "topic", "old", "+redone", "+main", "HEAD:fresh", "main:refs/heads/other",
            "main~1:refs/heads/before", "heads/topic", "topic:heads/old", "v1", "tag light", "v1:v2", ":gone",
            ":refs/tags/v0", "+HEAD:released", ":", "'refs/heads/*:refs/heads/copy/*'", "'refs/tags/v*'",
            "'refs/heads/*:refs/heads/copy/*' ^refs/heads/old", "'+refs/heads/*' ^refs/heads/topic"]
WHOLE = ["--all -f", "--tags", "--mirror", "--delete gone", "--del gone v0", "--prune '+refs/heads/*'"]
OPTIONS = ["-u", "-f", "--force-with-lease", "--follow-tags", "--no-follow-tags", "--atomic", "--tags", "-q",
           "--no-verify", "--dry-r", "--follow", "-n --no-dry-run", "--tags --no-tags", "--porcelain",
           "--recurse-submodules check", "--recurse-submodules=only"]


def make_round(seed):
    """What the person did beforehand, and the agent's line."""
    dice = random.Random(seed)
    setup = [f"git checkout -q {dice.choice(['main', 'main', 'topic'])}"]
    setup += [f"git config {dice.choice(group)}" for group in SETTINGS if dice.random() < 0.22]
    setup += [line for line in MEANWHILE if dice.random() < 0.1]
    remote = dice.choice(["origin", "origin", "origin", "fork", "../third.git"])
    what = dice.choice(["", remote, f"{remote} {dice.choice(WHOLE)}",
                        *(f"{remote} {' '.join(dice.sample(REFSPECS, count))}" for count in (1, 1, 2))])
    return " && ".join(setup), " ".join(["git push", *dice.sample(OPTIONS, dice.randrange(3)), what])


def remote_refs(repo):
    listing = repo.sh("; ".join(f"git -C ~/{name}.git for-each-ref --format='{name} %(refname) %(objectname)'"
                                for name in REMOTES))
    return {(name, ref): sha for name, ref, sha in map(str.split, listing.splitlines())}


def slot(*words):
    return hashlib.sha256("".join(word + "\0" for word in words).encode()).hexdigest()[:32]


def recorded(repo, known):
    """The refs that the ledger holds to be set. One that is not among `known` keeps its slot as a name."""
    names = {slot("ref", str(repo.home / remote), ref): (remote, ref)
             for remote in REMOTES for _, ref in known}
    sets = {slot("refs", str(repo.home / remote)) for remote in REMOTES}
    effects = []
    for record in repo.records():
        effects = record["data"].get("effects") or effects
    return {names.get(effect["slot"], effect["slot"]): effect["value"] or None
            for effect in effects if effect["slot"] not in sets and effect["value"] != "not set"}


class Differential(EffectStory):
    def test_the_record_of_a_push_is_what_git_did(self):
        repo = self.repo(permissive())
        repo.sh(HISTORY)
        kept = self.scratch().dir / "home"
        shutil.copytree(repo.home, kept)

        def play(case):
            seed, setup, line = case
            shutil.rmtree(repo.home)
            shutil.copytree(kept, repo.home)
            repo.sh(setup)
            agent = Agent(repo, prelude=seed % 2 == 0)
            before = remote_refs(repo)
            self.assertNotEqual(agent.bash(line, yes=True).verdict, "deny")
            if agent.done.returncode:
                repo.bw("reconcile")
            after = remote_refs(repo)
            known = {*before, *after}
            changed = {key: after.get(key) for key in known if before.get(key) != after.get(key)}
            # The refs that these two delete are named nowhere here. They are recorded as one set.
            if "--mirror" in line or "--prune" in line:
                changed = {key: sha for key, sha in changed.items() if sha}
            self.assertIn(outcomes(repo), ([], ["success"], ["failed"]))
            said = recorded(repo, known) if outcomes(repo) == ["success"] else {}
            self.assertEqual({key: sha for key, sha in said.items() if after.get(key) != sha}, {},
                             "recorded, but not so on the remote")
            # A push that git refused in part has failed, and may be tried again as a whole.
            if not agent.done.returncode:
                self.assertEqual({key: sha for key, sha in changed.items() if said.get(key, "") != sha}, {},
                                 "changed, but not recorded")
        self.each([(seed, *make_round(seed)) for seed in range(SEED, SEED + ROUNDS)], play)
