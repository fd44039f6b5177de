"""Makes the inputs of the results page from the project's kernels, and keeps them in target/."""

import os
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / "target" / "results"
KERNELS = sorted((ROOT / "kernels").glob("*.cl"))
MACHINES = ["gen8", "gen9", "gen11", "xe-lp", "xe-hpg", "xe-hpc"]
# The newest compiler no longer serves Skylake, which therefore gets the installed one.
INSTALLED_ONLY = ["skl"]
DEVICES = [*INSTALLED_ONLY, "tgllp", "dg2", "mtl", "pvc", "bmg", "ptl"]
CURRENT_COMPILER = ROOT / "target" / "current-igc" / "bin"
# These kernels are not ours, and nothing was tuned on them. They read images, which pvc lacks.
OUTSIDE_PACKAGE = "darktable"
OUTSIDE_DEVICES = ["dg2", "bmg", "ptl"]
BEFORE_ALLOCATION = ["gen9-pre", "xe-hpg-pre", "gen9-tight"]


def compile_for(machine: str) -> None:
    done = CACHE / f"{machine}.done"
    if not done.exists():
        script = ROOT / "scripts" / "cl_to_asm.py"
        subprocess.run([sys.executable, script, machine, CACHE / machine, *KERNELS], check=True)
        done.touch()


def dump_for_replay(source: Path) -> None:
    """Keeps the back end's input, so that it can be run alone with its timers on."""
    folder = CACHE / "replay" / source.stem
    if not folder.exists():
        folder.mkdir(parents=True)
        dumping = {"IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(folder)}
        command = ["ocloc", "compile", "-q", "-device", "skl", "-file", source]
        subprocess.run(command, cwd=folder, env=os.environ | dumping, capture_output=True)


def environment_for(device: str) -> dict[str, str]:
    """Its PATH leads to the `ocloc` and `iga64` for this device."""
    first = [] if device in INSTALLED_ONLY else [str(CURRENT_COMPILER)]
    return os.environ | {"PATH": os.pathsep.join([*first, os.environ["PATH"]])}


def compile_program(source: Path, device: str, folder: Path) -> float | None:
    """Writes the zebin into `folder` as a `.bin` file. Returns the seconds taken, if the device can run it."""
    command = ["ocloc", "compile", "-q", "-device", device, "--format", "zebin", "-file", source]
    command += ["-options", f"-I{source.parent}"]
    started = time.monotonic()
    done = subprocess.run(command, cwd=folder, env=environment_for(device), capture_output=True)
    return None if done.returncode else time.monotonic() - started


def outside_kernels() -> tuple[str, list[Path]]:
    """Returns the version of Debian's package and its OpenCL files. The package is unpacked, not installed."""
    folder = CACHE / OUTSIDE_PACKAGE
    if not (folder / "usr").exists():
        folder.mkdir(exist_ok=True)
        subprocess.run(["apt-get", "download", "-qq", OUTSIDE_PACKAGE], cwd=folder, check=True)
        subprocess.run(["dpkg-deb", "--extract", *folder.glob("*.deb"), folder], check=True)
    version = subprocess.check_output(["dpkg-deb", "--field", *folder.glob("*.deb"), "Version"], text=True)
    return version.strip(), sorted(folder.rglob("*.cl"))


def prepare() -> None:
    subprocess.run([ROOT / "scripts" / "current-igc"], check=True)
    CACHE.mkdir(parents=True, exist_ok=True)
    with tarfile.open(ROOT / "kernels" / "before-allocation.tar.xz") as archive:
        archive.extractall(CACHE)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_for, MACHINES))
        list(pool.map(dump_for_replay, KERNELS))


def files(name: str) -> list[Path]:
    return sorted(path for path in (CACHE / name).iterdir() if path.is_file())
