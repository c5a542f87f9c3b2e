"""Prints Botyard's speed as ratios to baselines that are measured beside it. Arguments pick rows by a word."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from statistics import mean, median, quantiles

ROUNDS = 15
TURN_S = 0.2
FRAME_ROW, FRAME_BUDGET_MS = "Drawing a frame of 32 cars at 1920×1080", 4
NATIVE = {"bare", "car", "car-20-km", "32-cars", "grip", "tag"}
CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
QUIET_AND_SERIAL = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "PYTHONWARNINGS": "ignore",
}


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    baseline: str
    most_cost: float | None = None
    least_speed: float = 0
    cores: int = 1


ROWS = [
    Row("A car-step with all rules", "car", "bare", most_cost=4),
    Row("The same on a 20 km track", "car-20-km", "car", most_cost=1.2),
    Row("The same with 32 cars, per car", "32-cars", "car", most_cost=1.5),
    Row("The same with grip", "grip", "car", most_cost=3),
    Row("The same in wasm", "wasm", "car", most_cost=1.7),
    Row("A step of Race-v0", "env", "highway-env", least_speed=300),
    Row("A step of Race-v0", "env", "CarRacing", least_speed=5),
    Row("The vector env, 1,024 cars, per car", "vector", "CarRacing", least_speed=40),
    Row("The vector env in early training, with resets", "training", "enduro", most_cost=0.7),
    Row("The vector env in early training, with one ray", "training-1-ray", "enduro", most_cost=0.35),
    Row("The vector env in early training, with grip", "training-grip", "enduro", most_cost=1.2),
    Row("The vector env in early training, on two cores", "training-2-cores", "training", least_speed=1.8, cores=2),
    Row("A step with 1,080 rays", "env-1080-rays", "CarRacing", least_speed=3),
    Row("A laser tag tick with all ten grids", "tag", "Griddly", least_speed=40),
    Row("The same through PettingZoo", "parallel-tag", "Griddly"),
    Row("The laser tag vector env, 64 rounds, per round", "vector-tag", "tag", most_cost=1.3),
]
BASELINES = {
    "bare": "the bare equations",
    "car": "the first row",
    "training": "one core",
    "tag": "the core's own tick",
    "enduro": "PufferLib's enduro",
}


class Workload:
    """A process that works only when it is asked to."""

    def __init__(self, name: str) -> None:
        if name in NATIVE:
            command = ["target/release/botyard-speed", name]
        elif name == "wasm":
            command = ["node", "www/bench/speed-wasm.js"]
        else:
            command = [sys.executable, "bench/speed/environments.py", name]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | QUIET_AND_SERIAL
        )
        self.rate(seconds=1)

    def rate(self, seconds: float = TURN_S) -> float:
        assert self._process.stdin and self._process.stdout
        print(seconds, file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())

    def stop(self) -> None:
        self._process.communicate()


def duration(rate: float) -> str:
    unit, per_second = next(pair for pair in [("ms", 1e3), ("µs", 1e6), ("ns", 1e9)] if pair[1] >= rate)
    return f"{per_second / rate:.3g} {unit}"


def compare(row: Row) -> tuple[list[str], bool]:
    """The two take turns, so that a slow spell of the machine hits both."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, CORES[-row.cores :])
    pair = Workload(row.ours), Workload(row.baseline)
    ours, theirs = zip(*([workload.rate() for workload in pair] for _ in range(ROUNDS)), strict=True)
    for workload in pair:
        workload.stop()
    speed = median(our / their for our, their in zip(ours, theirs, strict=True))
    baseline = f"{BASELINES.get(row.baseline, row.baseline)}: {duration(median(theirs))}"
    cells = [row.work, duration(median(ours)), baseline]
    if row.most_cost:
        return [*cells, f"{1 / speed:.2f}× the cost", f"at most {row.most_cost}×"], 1 / speed <= row.most_cost
    target = f"at least {row.least_speed}×" if row.least_speed else ""
    return [*cells, f"{speed:,.{(speed < 100) + (speed < 2)}f}× the speed", target], speed >= row.least_speed


def frame() -> tuple[list[str], bool]:
    costs = json.loads(subprocess.check_output(["node", "www/bench/speed-frame.js"]))
    spread = f"median {median(costs):.1f} ms, 95% under {quantiles(costs, n=20)[-1]:.1f} ms"
    cells = [FRAME_ROW, f"{mean(costs):.1f} ms", "", spread, f"under {FRAME_BUDGET_MS} ms"]
    return cells, mean(costs) < FRAME_BUDGET_MS


def main(words: list[str]) -> bool:
    def wanted(work: str) -> bool:
        return not words or any(word in work for word in words)

    drawing = [frame()] if wanted(FRAME_ROW) else []
    results = [compare(row) for row in ROWS if wanted(row.work)] + drawing

    table = [["Work", "Time", "Against", "Ratio", "Target"]]
    table += [[*cells, target and f"{target}: {'met' if met else '**missed**'}"] for (*cells, target), met in results]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    for cells in table:
        print("|", " | ".join(map(str.ljust, cells, widths)), "|")
    print("\nThe peers simulate other models: these are the costs of a step, not of the same physics.")
    return all(met for _, met in results)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))
