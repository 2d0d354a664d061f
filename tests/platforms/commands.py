#!/usr/bin/env python3
"""Tunes, kills, resumes, merges and emits, with paths that are not ASCII. The arguments are how to start hone."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

HONE = sys.argv[1:]
RESULTS, DATABASE = "résultats 結果", "база данных"
PATIENCE_SECONDS = 600

# Variant 1 crashes and variant 2 is wrong. Variant 3 ends only when it is killed.
KERNEL = """
kernel void twice(global volatile int* x) {
  if (VARIANT == 1) x[get_global_id(0) - (1L << 45)] = 0;
  while (VARIANT == 3 && x[0] != 12345) {}
  x[get_global_id(0)] *= VARIANT == 2 ? 3 : 2;
}
"""


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="hône-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.variables = {**os.environ, "HONE_CACHE": "缓存", "HONE_DATABASE": ""}

    def hone(self, *arguments: str, status: int = 0) -> str:
        return self.output_of([*HONE, *arguments], status)

    def output_of(self, command: list[str], status: int = 0) -> str:
        done = subprocess.run(
            command, cwd=self.folder, env=self.variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self.assertEqual(done.returncode, status, done.stdout.decode())
        return done.stdout.decode()

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)

    def journal(self) -> str:
        return "".join(file.read_text(encoding="utf-8") for file in self.folder.rglob("journal-*.jsonl"))

    def workers(self) -> list[Path]:
        """Those of this test, where /proc tells."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (process / "cwd").resolve() == self.folder and b"worker" in (process / "cmdline").read_bytes():
                    found.append(process)
        return found

    def save_spec(self, variants: list[int]) -> None:
        (self.folder / "ядро.cl").write_text(KERNEL)
        spec = {
            "ConfigurationSpace": {"TuningParameters": [{"Name": "VARIANT", "Values": variants}]},
            "KernelSpecification": {
                "KernelFile": "ядро.cl",
                "KernelName": "twice",
                "GlobalSize": {"X": "64"},
                "LocalSize": {"X": "8"},
                "Arguments": [{"Type": "int32", "MemoryType": "Vector", "Size": 64, "FillValue": 7}],
            },
        }
        (self.folder / "spéc.json").write_text(json.dumps(spec))

    def test_own_kernels_are_tuned_merged_and_emitted(self) -> None:
        problem = ["--family", "axpy", "-n", "5000"]
        (self.folder / "größen.csv").write_bytes(b"family,n\r\naxpy,5000\r\n")
        self.hone("tune", "größen.csv", "--budget", "2s", "--timeout", "10m", "--out", RESULTS)
        self.hone("merge", RESULTS, "--db", DATABASE)
        self.assertTrue(all(list((self.folder / name).rglob("*.json")) for name in (RESULTS, DATABASE)))
        self.assertEqual(self.hone("db", "check", "--db", DATABASE).count("\r"), 0)
        self.variables["HONE_DATABASE"] = DATABASE
        # A driver may chatter first.
        found = json.loads("{" + self.hone("lookup", *problem, "--json").partition("{")[2])
        self.assertEqual((found["source"], found["size_match"]), (DATABASE, "exact"))
        self.hone("emit", "--db", DATABASE, "--out", "en-têtes")
        self.assertIn(found["config"], (self.folder / "en-têtes/axpy.hpp").read_text())
        self.hone("report", "--db", DATABASE, "--out", "報告.html")
        self.assertIn("axpy f32", (self.folder / "報告.html").read_text(encoding="utf-8"))
        self.assertIn("nülle: no such", self.hone("merge", "nülle", "--db", DATABASE, status=1))

    def test_a_program_tunes_at_its_first_start_and_not_at_its_second(self) -> None:
        (self.folder / DATABASE).mkdir()
        self.variables["HONE_DATABASE"] = DATABASE
        program = str(Path(HONE[-1]).with_stem("hone-test-first-start"))
        self.assertIn("Tuned: ", self.output_of([*HONE[:-1], program, "4"]))
        self.assertIn("tuned already", self.output_of([*HONE[:-1], program, "4"]))
        self.assertIn("Tuned and compiled", self.hone("tune", "--budget", "4s", "--timeout", "10m", "--", program))

    def test_a_killed_run_leaves_no_worker_and_resumes(self) -> None:
        self.save_spec([0, 1, 2, 3, 4])
        tune = ["tune", "--spec", "spéc.json", "--out", RESULTS, "--strategy", "exhaustive", "--budget", "1h"]
        tune += ["--timeout", "10m"]
        with subprocess.Popen([*HONE, *tune], cwd=self.folder, env=self.variables) as tuner:
            try:
                self.wait_until(lambda: tuner.poll() is not None or "VARIANT=3" in self.journal())
                self.assertIsNone(tuner.poll())
                self.assertEqual(bool(self.workers()), Path("/proc").exists())
                self.assertIn("already running", self.hone(*tune, status=1))
            finally:
                tuner.kill()
        self.wait_until(lambda: not self.workers())
        self.assertIn("resuming with", self.hone(*tune))

        self.hone("merge", RESULTS, "--db", DATABASE)
        rows = self.hone("db", "show", "--all", "--db", DATABASE).splitlines()
        for variant, outcome in enumerate(["confirmed|timed", "crash", "wrong", "did not survive", "confirmed|timed"]):
            self.assertRegex(next(row for row in rows if f"VARIANT={variant}" in row), outcome)
        self.hone("emit", "--spec", "spéc.json", "--db", DATABASE, "--out", ".")
        self.assertIn("twice_lookup", (self.folder / "twice.h").read_text(encoding="utf-8"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
