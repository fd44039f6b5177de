"""Runs gensched, IGC's back end and GCC, and returns their figures."""

import json
import os
import shlex
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from inputs import CACHE, KERNELS, ROOT, compile_program, environment_for, files

GENSCHED = ROOT / "target" / "release" / "gensched"
PACES = ["full_unit", "full_unit_missing", "one_thread"]
# IGC adds this empty kernel to a program that has constant tables.
PLACEHOLDER = "Intel_Symbol_Table_Void_Program"
IGC_TIMERS = {"before": "preRA_Scheduling", "after": "Scheduling"}


@dataclass
class Run:
    stats: dict[str, Any]
    seconds: float
    megabytes: float

    def ratio(self, key: str, peer: "Run", peer_key: str) -> float:
        pairs = zip(self.stats["kernels"], peer.stats["kernels"], strict=True)
        return geometric_mean(ours[key] / theirs[peer_key] for ours, theirs in pairs)

    def share(self, part: str, whole: str) -> str:
        return f"{self.stats[part] / self.stats[whole]:.1%}"

    def nanoseconds(self) -> float:
        return self.stats["schedule_ns"] / self.stats["instructions"]


@dataclass
class Program:
    """One OpenCL file's binary. Cycles are over those that IGC ships, and time is over ocloc's."""

    reordered: float
    renamed: float
    # With `--rename`, for each of PACES, the ratio of each kernel.
    paces: dict[str, list[float]]
    time: float


def peak_megabytes(command: list[Any], folder: str, environment: dict[str, str] | None = None) -> float:
    """Runs a command. GNU time is a small parent, so its child inherits no large footprint."""
    report = Path(folder, "memory")
    subprocess.run(["time", "-f", "%M", "-o", report, *command], cwd=folder, env=environment, check=True, capture_output=True)
    return int(report.read_text()) / 1024


def schedule(paths: list[Path], options: str, environment: dict[str, str] | None = None) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        command = [GENSCHED, "schedule", *paths, "-o", "out/", "--stats", "stats.json"]
        started = time.monotonic()
        megabytes = peak_megabytes(command + options.split(), folder, environment)
        seconds = time.monotonic() - started
        return Run(json.loads(Path(folder, "stats.json").read_text()), seconds, megabytes)


@cache
def ours(name: str, options: str = "") -> Run:
    return schedule(files(name), options)


def peer(name: str) -> Run:
    """IGC's own orders are the `before` figures of this run."""
    return ours(f"{name}/peer", "--effort fast")


@cache
def programs(device: str) -> list[Program]:
    found = []
    for source in KERNELS:
        with tempfile.TemporaryDirectory() as folder:
            if seconds := compile_program(source, device, Path(folder)):
                binary, environment = list(Path(folder).glob("*.bin")), environment_for(device)
                plain, renamed = (schedule(binary, f"--jobs 1 --strict {it}", environment).stats for it in ("", "--rename"))
                ratios = [stats["cycles_after"] / stats["cycles_before"] for stats in (plain, renamed)]
                found.append(Program(ratios[0], ratios[1], paces(renamed), renamed["schedule_ns"] / 1e9 / seconds))
    return found


def paces(stats: dict[str, Any]) -> dict[str, list[float]]:
    timed = [it["pace"] for it in stats["kernels"] if "pace" in it and it["kernel"] != PLACEHOLDER]
    return {key: [pace[key][1] / pace[key][0] for pace in timed] for key in PACES}


def outside_paces(device: str, sources: list[Path]) -> dict[str, list[float]]:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda source: compile_program(source, device, Path(folder)), sources))
        return paces(schedule(sorted(Path(folder).glob("*.bin")), "--rename", environment_for(device)).stats)


def replay(folder: Path) -> dict[str, float]:
    """Seconds in each of IGC's schedulers for one kernel, and the peak memory of its back end."""
    dump = max(folder.glob("OCL_*.asm"), key=lambda path: path.stat().st_mtime_ns)
    line = next(line for line in dump.read_text().splitlines() if line.startswith("//.full_options"))
    words = shlex.split(line.partition('"')[2].rpartition('"')[0])
    unwanted = {"-output", "-binary", "-dumpcommonisa", "-dumpvisa", ""}
    options = [word for word, after in zip(words, words[1:] + ["-"]) if after and word not in unwanted]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "kernel.visaasm").write_bytes(dump.with_suffix(".visaasm").read_bytes())
        command = ["GenX_IR", "kernel.visaasm", "-platform", "SKL", *options, "-timestats"]
        megabytes = peak_megabytes(command, scratch)
        rows = [row.split() for row in Path(scratch, "jit_time.txt").read_text().splitlines()]
    timers = {row[0]: row[1] for row in rows if len(row) > 1}
    return {phase: float(timers[name]) for phase, name in IGC_TIMERS.items()} | {"megabytes": megabytes}


def igc() -> dict[str, float]:
    """Nanoseconds an instruction in each phase, over all kernels, and the highest peak memory."""
    kernels = [replay(folder) for folder in sorted((CACHE / "replay").iterdir())]
    instructions = peer("gen9").stats["instructions"]
    times = {phase: 1e9 * sum(kernel[phase] for kernel in kernels) / instructions for phase in IGC_TIMERS}
    return times | {"megabytes": max(kernel["megabytes"] for kernel in kernels)}


def sparc(source: Path) -> tuple[int, int, int]:
    """Cycles with GCC's scheduling off, with it on, and with ours in its place."""
    off = "-fno-schedule-insns -fno-schedule-insns2 -fno-delayed-branch"
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for flags in (off, "-fno-schedule-insns"):
            assembly = Path(folder, "program.s")
            command = ["sparc64-linux-gnu-gcc", "-mcpu=ultrasparc", "-O2", "-S", *flags.split()]
            subprocess.run([*command, source, "-o", assembly], check=True)
            runs.append(schedule([assembly], "--machine sparc-v9").stats)
    return runs[0]["cycles_before"], runs[1]["cycles_before"], runs[0]["cycles_after"]
