"""The kernels' programs as files, for the scripts that compile them. tests/compilers/programs.cpp writes them."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"


def written(folder: Path, vendor: str, *words: str, has_f64: bool = True) -> list[Path]:
    tool = BUILD / "bin/hone-test-programs"
    subprocess.run([tool, folder, vendor, "f64" if has_f64 else "no-f64", *words], check=True)
    return sorted(folder.glob("*.cl"))


def options_of(program: Path) -> str:
    return program.read_text().partition("\n")[0].removeprefix("// ")


def clang_options(program: Path) -> list[str]:
    """Without those that only NVIDIA's driver knows."""
    return [word for word in options_of(program).split() if not word.startswith("-cl-nv")]


def ptxas_options(program: Path) -> list[str]:
    return re.findall(r"-cl-nv(-maxrregcount=\d+)", options_of(program))
