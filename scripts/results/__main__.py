"""Rebuilds docs/results.md and its chart. Run as `python3 scripts/results`."""

import os
import subprocess
from pathlib import Path
from statistics import geometric_mean, median
from string import Template

import chart
import inputs
import llvm
import measure
from inputs import BEFORE_ALLOCATION, DEVICES, MACHINES, ROOT
from measure import ours, peer

EFFORTS = ["fast", "default", "optimal"]
STRATEGIES = ["critical-path", "read-distance", "latency-groups", "accumulator", "lifo", "sethi-ullman"]
LIMIT = "--registers 104"
PRESSURE = "--goal pressure"
TIMING_ROUNDS = 7


def table(head: str, rows: list[list[object]]) -> str:
    def cell(value: object) -> str:
        return f"{value:.3f}" if isinstance(value, float) else str(value)

    rule = ["---"] + ["---:"] * head.count("|")
    return "\n".join("| " + " | ".join(map(cell, row)) + " |" for row in [head.split("|"), rule, *rows])


def program_row(device: str) -> list[object]:
    programs = measure.programs(device)
    renamed, times = [it.renamed for it in programs], [it.time for it in programs]
    reordered = geometric_mean(it.reordered for it in programs)
    shares = [f"{median(times):.1%}", f"{max(times):.1%}"]
    paces = [geometric_mean(ratio for it in programs for ratio in it.paces[key]) for key in measure.PACES]
    return [device, *paces, reordered, geometric_mean(renamed), *shares]


def outside_row(device: str, sources: list[Path]) -> list[object]:
    paces = measure.outside_paces(device, sources)
    full = paces["full_unit"]
    return [device, len(full), *(geometric_mean(paces[key]) for key in measure.PACES), min(full), max(full)]


def llvm_figures(pairs: list[tuple[llvm.Code, llvm.Code]]) -> list[object]:
    looped = geometric_mean(mine.looped_cycles / theirs.looped_cycles for mine, theirs in pairs)
    slower = sum(mine.cycles > 1.02 * theirs.cycles for mine, theirs in pairs)
    lost = sum(any(a < b for a, b in zip(mine.waves, theirs.waves)) for mine, theirs in pairs)
    spills = [sum(pair[side].spills for pair in pairs) for side in (0, 1)]
    return [looped, slower, lost, "{} ({})".format(*spills)]


def llvm_tables() -> dict[str, str]:
    subprocess.run([ROOT / "llvm-plugin" / "build", llvm.PLUGIN], check=True)
    plugin, text, refined = [], [], []
    for cpu in ["gfx1030", "gfx1030, 64 lanes", "gfx1100", "gfx1201", "gfx90a", "gfx942", "sifive-u74"]:
        theirs, inside, instead, after = zip(*llvm.compare_all(cpu))
        slowdown = sum(it.seconds for it in inside) / sum(it.seconds for it in theirs)
        plugin.append([cpu, *llvm_figures(list(zip(inside, theirs))), f"{slowdown:.2f}"])
        text.append([cpu, *llvm_figures(list(zip(instead, theirs)))])
        refined.append([cpu, *llvm_figures(list(zip(after, theirs)))])
    head = "CPU|Cycles|Over 2% slower|Lose occupancy|Spills (LLVM)"
    return {"plugin": table(f"{head}|Time of `llc`", plugin), "mir": table(head, text), "refined": table(head, refined)}


def cycles(name: str, options: str) -> float:
    return ours(name, options).ratio("cycles_after", peer(name), "cycles_before")


def peak(name: str, options: str) -> float:
    return ours(name, options).ratio("peak_after", peer(name), "peak_before")


def proved(name: str, options: str) -> list[object]:
    run = ours(name, f"{options} --effort optimal")
    shares = [run.share("blocks_optimal", "blocks"), run.share("instructions_optimal", "instructions")]
    return [*shares, f"{run.stats['schedule_ns'] / 1e9:.0f} s"]


def by_effort(name: str, options: str) -> list[float]:
    return [cycles(name, f"{options} --effort {effort}") for effort in EFFORTS]


def cycle_row(name: str, options: str) -> list[object]:
    bound = ours(name, f"{options} --effort optimal").ratio("lower_bound", peer(name), "cycles_before")
    return [name, *by_effort(name, options), bound, *proved(name, options)]


def pressure_row(name: str) -> list[object]:
    pairs = list(zip(ours(name, f"{PRESSURE} --effort default").stats["kernels"], peer(name).stats["kernels"]))
    above = sum(mine["peak_after"] > theirs["peak_before"] for mine, theirs in pairs)
    spills = [sum(mine["peak_after"] > 128 for mine, _ in pairs), sum(it["peak_before"] > 128 for _, it in pairs)]
    peaks = [peak(name, f"{PRESSURE} --effort {effort}") for effort in EFFORTS]
    return [name, *peaks, above, "{} ({})".format(*spills), *proved(name, PRESSURE)]


def strategy_row(strategy: str) -> list[object]:
    options = f"{LIMIT} --strategy {strategy}"
    figures = [figure(name, options) for name in BEFORE_ALLOCATION[:2] for figure in (cycles, peak)]
    return [f"`{strategy}`", *figures]


def time_rows() -> list[list[object]]:
    """Each round runs IGC and gensched back to back, so that both see the same machine load."""
    cases = [(name, options, phase, effort)
             for name, options, phase in [("gen9", "", "after"), ("gen9-pre", LIMIT, "before")]
             for effort in EFFORTS[:2]]
    rounds = []
    for _ in range(TIMING_ROUNDS):
        runs = [measure.schedule(inputs.files(name), f"{options} --effort {effort} --jobs 1")
                for name, options, _, effort in cases]
        rounds.append((measure.igc(), runs))
    rows: list[list[object]] = []
    for at, (name, options, phase, effort) in enumerate(cases):
        mine = median(runs[at].nanoseconds() for _, runs in rounds)
        theirs = median(igc[phase] for igc, _ in rounds)
        memory = f"{rounds[0][1][at].megabytes:.0f} ({rounds[0][0]['megabytes']:.0f})"
        rows.append([f"{name}, `{effort}`", round(mine), round(theirs), f"{theirs / mine:.1f}", memory])
    return rows


def main() -> None:
    subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    inputs.prepare()
    times = time_rows()
    cycle_head = "Set|`fast`|`default`|`optimal`|Bound|Blocks proved|Their instructions|Time"
    lowest = ours("gen9-pre", f"{PRESSURE} --effort default")
    pairs = ours("gen9-pre", f"{LIMIT} --strategy accumulator").stats
    programs = sorted((ROOT / "tests" / "programs").glob("*.c"))
    processor = next(line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line)
    compiler = subprocess.check_output([inputs.CURRENT_COMPILER / "ocloc", "--version"], text=True).strip()
    version, sources = inputs.outside_kernels()
    page = Template(Path(__file__).with_name("page.md").read_text()).substitute(
        compiler=compiler,
        programs=table(
            "Device|Full unit|If loads miss|One thread|Blocks, reordered|Blocks, `--rename`|Time, median|Time, worst",
            list(map(program_row, DEVICES)),
        ),
        version=version,
        outside=table(
            "Device|Kernels|Full unit|If loads miss|One thread|Best, full unit|Worst, full unit",
            [outside_row(device, sources) for device in inputs.OUTSIDE_DEVICES],
        ),
        **llvm_tables(),
        after=table(cycle_head, [cycle_row(name, "") for name in MACHINES]),
        before=table(cycle_head, [cycle_row(name, LIMIT) for name in BEFORE_ALLOCATION[:2]]),
        pressure=table(
            "Set|`fast`|`default`|`optimal`|Above IGC|Over 128 (IGC)|Blocks proved|Their instructions|Time",
            [pressure_row(name) for name in BEFORE_ALLOCATION],
        ),
        pressure_time=round(lowest.nanoseconds() / 1000),
        strategies=table(
            "Strategy|gen9-pre cycles|Peak|xe-hpg-pre cycles|Peak", [strategy_row(name) for name in STRATEGIES]
        ),
        pairs=f"{pairs['accumulator_pairs_before']} to {pairs['accumulator_pairs_after']}",
        times=table("Run|Ours, ns|IGC, ns|Times faster|Peak MB (IGC)", times),
        slowest=max(it["schedule_ns"] for it in ours("gen9-tight", f"{LIMIT} --jobs 1").stats["kernels"]) // 10**6,
        rounds=TIMING_ROUNDS,
        hardware=f"{processor.partition(': ')[2]}, {os.cpu_count()} cores",
        sparc=table("Program|Unscheduled|GCC|gensched", [[path.name, *measure.sparc(path)] for path in programs]),
    )
    rows = {name: by_effort(name, "") for name in MACHINES}
    rows |= {name: by_effort(name, LIMIT) for name in BEFORE_ALLOCATION[:2]}
    rows |= {f"{name}, peak registers": pressure_row(name)[1:4] for name in BEFORE_ALLOCATION}
    title = "Modelled cycles, and peak registers, over IGC's (lower is better)"
    (ROOT / "docs" / "results.svg").write_text(chart.bars(title, EFFORTS, rows))
    (ROOT / "docs" / "results.md").write_text(page)


main()
