#!/usr/bin/env python3
"""Measures what a large database costs: a first call with it, a rebuild after one device changes, and libhone's size.

It makes up devices from the H100's shipped results, with other names, traits and times, in a scratch folder.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KINDS = [("NVIDIA", "SM", 32), ("AMD", "gfx", 64), ("Intel", "Xe", 16), ("Qualcomm", "A", 64), ("ARM", "G", 16)]


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def seconds(*command: object) -> float:
    start = time.perf_counter()
    run(*command)
    return time.perf_counter() - start


def add_device(folder: Path, hone: Path, number: int, date: str, like: dict[str, str] | None = None) -> None:
    draw = random.Random(f"{number} {date}")
    vendor, prefix, simd_width = KINDS[number % len(KINDS)]
    device = {"type": "gpu", "vendor": vendor, "architecture": f"{prefix}{number // 25}", "name": f"Made-up {number}"}
    made = folder / "made"
    shutil.rmtree(made, ignore_errors=True)
    made.mkdir(parents=True)
    for index, file in enumerate(sorted(ROOT.glob("database/data/*/*/nvidia/h100-*.json"))):
        results = json.loads(file.read_text())
        results["device"] = like or device
        results["runs"] = {date: {"date": date, "hone": "", "driver": "", "budget_s": 0}}
        results.pop("clblast_spellings", None)
        if "capabilities" in results:
            results["capabilities"]["simd_width"] = simd_width
        for trials in results["problems"].values():
            trials["run"] = date
            times = trials.get("confirmed_us", {})
            for config in times:
                times[config] = float(f"{times[config] * draw.uniform(1, 1.15):.4g}")
        (made / f"{index}.json").write_text(json.dumps(results))
    # A folder of its own gives the files their form and names, and spares a comparison with all other devices.
    run(hone, "merge", made, "--db", folder / "new")


def merge_new(folder: Path) -> None:
    shutil.copytree(folder / "new", folder / "db", dirs_exist_ok=True)
    shutil.rmtree(folder / "new")


def first_call(program: Path, database: Path | None, cache: Path) -> tuple[float, float]:
    """The median milliseconds and megabytes of a process that makes one small product, once its caches are filled."""
    variables = {**os.environ, "HONE_CACHE": str(cache), "HONE_DATABASE": str(database or "")}
    samples = []
    for _ in range(12):
        start = time.perf_counter()
        child = subprocess.Popen([program], env=variables, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"{program} failed")
        samples.append((1e3 * (time.perf_counter() - start), usage.ru_maxrss / 1e3))
    return statistics.median(ms for ms, _ in samples[1:]), statistics.median(mb for _, mb in samples[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the database and a build; it is kept, and used again")
    parser.add_argument("--devices", type=int, default=150)
    options = parser.parse_args()
    folder, hone = options.folder.resolve(), ROOT / "build/bin/hone"
    present = json.loads(run(hone, "lookup", "-m", 2, "-n", 2, "-k", 3, "--json"))["device"]
    if not (folder / "db").exists():
        for number in range(options.devices):
            # The first is the device that is present, so that the database has something to say about it.
            add_device(folder, hone, number, "2026-01-01", present if number == 0 else None)
            merge_new(folder)

    program = folder / "multiply"
    library = ROOT / "build/lib"
    source = ROOT / "examples/consumer/multiply.c"
    run(
        "cc",
        source,
        f"-I{ROOT}/library/include",
        f"-L{library}",
        f"-Wl,-rpath,{library}",
        "-lhone",
        "-lOpenCL",
        "-o",
        program,
    )
    for name, database in (("without a database", None), ("with it", folder / "db")):
        print("a first call {}: {:.0f} ms, {:.0f} MB".format(name, *first_call(program, database, folder / "cache")))

    build = folder / "build"
    run("cmake", "-S", ROOT, "-B", build, "-G", "Ninja", f"-DHONE_DATABASE_DIR={folder}/db")
    print(f"the first build of libhone: {seconds('cmake', '--build', build, '--target', 'hone'):.0f} s")
    add_device(folder, hone, 1, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))
    merge_new(folder)
    print(f"a rebuild after one device changed: {seconds('cmake', '--build', build, '--target', 'hone'):.1f} s")
    print(f"libhone: {(build / 'lib/libhone.so').stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
