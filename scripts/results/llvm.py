"""Compiles with LLVM's scheduler and with gensched, and times each with llvm-mca."""

import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inputs import CACHE, KERNELS
from measure import GENSCHED

SEEDS = range(1, 201)
PLUGIN = CACHE / "gensched.so"
LIBRARY = "/usr/lib/clc/amdgcn--amdhsa.bc"


@dataclass
class Code:
    cycles: int
    looped_cycles: int
    waves: list[int]
    spills: int
    seconds: float


def run(folder: str, *command: Any, text: str = "") -> subprocess.CompletedProcess[str]:
    words = list(map(str, command))
    return subprocess.run(words, cwd=folder, input=text, text=True, check=True, capture_output=True)


def triple(cpu: str) -> str:
    return "riscv64-linux-gnu" if cpu == "sifive-u74" else "amdgcn-amd-amdhsa"


def timed_blocks(assembly: str) -> list[tuple[int, list[str]]]:
    """Returns each block's loop depth and its lines.

    llvm-mca cannot time a call, a relocated operand or a buffer access, which gets a stand-in.
    """
    blocks: list[list[str]] = [[]]
    depths = [0]
    for line in assembly.splitlines():
        opcode, _, operands = line.strip().replace("\t", " ").partition(" ")
        if line.startswith((".LBB", "; %bb", "# %bb")):
            blocks.append([])
            depths.append(0)
        if loop := re.search(r"(?:in Loop|Loop Header):.* Depth=(\d+)", line):
            depths[-1] = max(depths[-1], int(loop[1]))
        elif opcode.startswith("buffer_") and opcode.split("_")[1] in ("load", "store"):
            data = operands.partition(",")[0]
            registers = f"{data}, v0" if "load" in opcode else f"v0, {data}"
            blocks[-1].append(f"{opcode.replace('buffer', 'global')} {registers}, s[0:1]")
        elif re.match(r"\t[a-z]", line) and opcode not in ("call", "tail", "s_code_end"):
            blocks[-1] += [] if re.search(r"@\w", line) else [line]
    return [(depth, block) for depth, block in zip(depths, blocks) if block]


def target(cpu: str) -> list[str]:
    name, _, waves = cpu.partition(", ")
    return [f"-mtriple={triple(cpu)}", f"-mcpu={name}", *(["-mattr=+wavefrontsize64"] if waves else [])]


def finish(folder: str, cpu: str, *options: Any) -> Code:
    started = time.monotonic()
    assembly = run(folder, "llc-19", *target(cpu), *options, "-o", "-").stdout
    seconds, blocks = time.monotonic() - started, timed_blocks(assembly)
    regions = ["\n".join(["# LLVM-MCA-BEGIN", *block, "# LLVM-MCA-END", ""]) for _, block in blocks]
    views = ["-iterations=1", "-all-views=0", "-summary-view", "-skip-unsupported-instructions=any"]
    report = run(folder, "llvm-mca-19", *target(cpu), *views, text=".text\n" + "".join(regions)).stdout
    cycles = list(map(int, re.findall(r"Total Cycles: +(\d+)", report)))
    return Code(
        cycles=sum(cycles),
        looped_cycles=sum(own * 8**depth for own, (depth, _) in zip(cycles, blocks)),
        waves=list(map(int, re.findall(r"Occupancy: (\d+)", assembly))),
        spills=assembly.count("Folded Spill") + assembly.count("Folded Reload"),
        seconds=seconds,
    )


def compare(cpu: str, source: Path | int) -> tuple[Code, ...]:
    """Returns the code of LLVM alone, with the plug-in, and through MIR as text: in the place of LLVM's scheduler,
    and after it. A number is a Csmith seed."""
    with tempfile.TemporaryDirectory() as folder:
        name, _, waves = cpu.partition(", ")
        if isinstance(source, int):
            run(folder, "csmith", "--seed", source, "-o", "k.c")
            options = ["k.c", "-I/usr/include/csmith", "-fno-pic"]
        else:
            options = [str(source), "-cl-std=CL1.2", "-nogpulib", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", LIBRARY]
            options += ["-mwavefrontsize64"] if waves else []
        run(folder, "clang-19", f"--target={triple(cpu)}", f"-mcpu={name}", "-O2", "-S", "-emit-llvm", *options, "-o", "k.ll")
        codes = [finish(folder, cpu, "k.ll"), finish(folder, cpu, "k.ll", "-load", PLUGIN, "-misched=gensched")]
        for stop, goal in [("before", "latency"), ("after", "refine")]:
            run(folder, "llc-19", *target(cpu), f"-stop-{stop}=machine-scheduler", "k.ll", "-o", "k.mir")
            run(folder, GENSCHED, "schedule", "k.mir", "--goal", goal, "-o", "new.mir")
            codes.append(finish(folder, cpu, "new.mir", "-start-before=machine-scheduler", "-enable-misched=false"))
        return tuple(codes)


def compare_all(cpu: str) -> list[tuple[Code, ...]]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda it: compare(cpu, it), SEEDS if cpu == "sifive-u74" else KERNELS))
