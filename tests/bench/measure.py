"""Runs cases in shuffled, interleaved rounds, so that other load on the machine falls on all alike."""
import random
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent


@dataclass
class Cost:
    cpu: float = 0  # ms, children included
    wall: float = 0  # ms
    peak: float = 0  # MB, of the largest process

    @classmethod
    def typical(cls, costs):
        return cls(statistics.median(cost.cpu for cost in costs),
                   statistics.median(cost.wall for cost in costs), max(cost.peak for cost in costs))


@dataclass
class Row:
    """One line of the table: `cost` is at most `target` times `base`, and needs at most `memory` MB."""

    case: str
    cost: Cost
    against: str
    base: Cost
    target: float = None
    memory: int = None

    @property
    def ratio(self):
        return self.cost.cpu / self.base.cpu

    @property
    def holds(self):
        return self.ratio <= (self.target or self.ratio) and self.cost.peak <= (self.memory or self.cost.peak)


class Bench:
    """What a scene is given: the install under test, the programs in programs/ and the options."""

    def __init__(self, prefix, cache, source):
        self.prefix, self.cache, self.source = prefix, cache, source
        self.cost = Cost()
        for file in (HERE / "programs").glob("*.c"):
            library = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lbw"]
            subprocess.run(["cc", "-O2", "-o", self.program(file.stem), file,
                            *(library if "<bw/" in file.read_text() else [])], check=True)

    def program(self, name):
        return self.cache / name

    def run(self, place, *argv, stdin=b"", env=None, status=0):
        """Runs a program in a Scratch, charges it to the case at hand, and returns the end of its output."""
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
            given.write(stdin)
            given.seek(0)
            done = subprocess.run([self.program("meter"), shutil.which(argv[0]), *argv[1:]], cwd=place.dir,
                                  env={**place.env, **(env or {})}, stdin=given, stdout=output,
                                  stderr=subprocess.PIPE, text=True)
            output.seek(max(0, output.tell() - 4096))
            said = output.read().decode(errors="replace").strip()
        if done.returncode != status:
            raise RuntimeError(f"{argv} exited {done.returncode}:\n{said}\n{done.stderr}")
        cpu, wall, peak = map(int, done.stderr.split()[-3:])
        self.cost = Cost(self.cost.cpu + cpu / 1000, self.cost.wall + wall / 1000,
                         max(self.cost.peak, peak * 1024 / 1e6))
        return said

    def compare(self, rounds, cases, before_round=lambda: None, warm_up=True):
        """Each case's median times and highest peak. A case is a function that calls run()."""
        costs = {name: [] for name in cases}
        chance = random.Random(0)
        for _ in range(warm_up + rounds):
            before_round()
            for name in chance.sample(list(cases), len(cases)):
                self.cost = Cost()
                cases[name]()
                costs[name].append(self.cost)
        return {name: Cost.typical(taken[warm_up:]) for name, taken in costs.items()}
