"""Runs a module of this package in a process of its own, under a cap on memory and time."""

import json
import math
import resource
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

# The process gets none of the worker's variables. Each malloc arena would take 64 MB of its memory cap.
_ENVIRONMENT = {
    "PYTHONPATH": str(Path(__file__).parents[2]),
    "MALLOC_ARENA_MAX": "1",
    # Large pages spare a large file's buffers most of their page faults.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    memory_mb: int = 1024
    rows: int = 1_000_000
    output_bytes: int = 128 * 2**20


def run(module: str, job: Mapping[str, object], folder: Path, limits: Limits) -> bytes:
    """Give the job to the module's process and return what it prints, or raise TimeoutError or MemoryError."""
    try:
        process = subprocess.run(
            [sys.executable, "-m", module],
            input=json.dumps({**job, "limits": asdict(limits)}).encode(),
            capture_output=True,
            cwd=folder,
            env=_ENVIRONMENT,
            timeout=limits.seconds,
        )
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    # Native code that is refused memory aborts.
    if process.returncode < 0 or process.returncode == 127:
        raise MemoryError
    if process.returncode:
        raise RuntimeError(f"{module} failed: {process.stderr.decode(errors='replace')[-2000:]}")
    return process.stdout


def take_job() -> tuple[dict[str, Any], Limits]:
    """Read the job that `run` sent to this process, and put the process under its limits."""
    job = json.load(sys.stdin)
    limits = Limits(**job["limits"])
    # A library's own limit does not stop one huge value. macOS has no such cap.
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (limits.memory_mb * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The alarm ends this process if the worker is killed before it can do so.
    signal.alarm(math.ceil(limits.seconds) + 2)
    return job, limits
