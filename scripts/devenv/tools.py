"""Installs programs: the system's with apt, the rest under the cache folder."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .cache import CACHE, CHECKOUT, lock, when_changed
from .processes import Command, SetupError, say, start, succeed

TOOLS = CACHE / "tools"
UV = TOOLS / "bin" / "uv"
NODE_TOOLS = CACHE / "node"

# The -core package has the server without a system service.
PACKAGES = {
    "git": "git",
    "mariadbd": "mariadb-server-core",
    "mariadb": "mariadb-client",
    "mariadb-dump": "mariadb-client",
    "redis-server": "redis-server",
    "redis-cli": "redis-tools",
    "node": "nodejs",
    "npm": "npm",
    "chromium": "chromium",
    "gcc": "gcc",
    "pkg-config": "pkg-config",
    "mariadb_config": "libmariadb-dev",
}


def prepare_environment() -> None:
    """Children must not inherit a model's key or the address of someone else's site or server."""
    for name in list(os.environ):
        if name.startswith(("FRAPPE_", "MYSQL_", "RQ_ADMIN_")) or name in (
            "GEMINI_API_KEY",
            "OPENAI_API_KEY",
        ):
            del os.environ[name]
    # Where CI is set, Frappe's workers act as in a test: they mark emails as sent, and send none.
    os.environ.pop("CI", None)
    os.environ["PATH"] += f":/usr/sbin:/snap/bin:{NODE_TOOLS}/node_modules/.bin"
    os.environ.setdefault("UV_SYSTEM_CERTS", "1")


def require(*programs: str) -> None:
    if missing := sorted({PACKAGES[program] for program in programs if not shutil.which(program)}):
        _apt_install(missing)


def require_yarn() -> None:
    require("node")
    if not shutil.which("yarn"):
        require("npm")
        command = ["npm", "install", "--prefix", str(NODE_TOOLS), "yarn@1"]
        succeed(start("Installing Yarn", command, CACHE / "logs" / "yarn.log"))


def require_uv() -> None:
    with lock("tools"):
        if UV.exists() and (TOOLS / "bin" / "python").exists():
            return
        if not importlib.util.find_spec("ensurepip"):
            _apt_install(["python3-venv"])
        log = CACHE / "logs" / "uv.log"
        succeed(start(f"Making {TOOLS}", [sys.executable, "-m", "venv", "--clear", TOOLS], log))
        succeed(start("Installing uv", [TOOLS / "bin" / "pip", "install", "uv"], log))


def require_test_tools(venv: Path = TOOLS, python: str | Path = sys.executable, pins: str = "") -> None:
    """`pins` is the text of a constraints file."""
    require_uv()
    app, dev = CHECKOUT / "requirements.txt", CHECKOUT / "requirements-dev.txt"
    with lock(venv.name):
        if not (venv / "bin" / "python").exists():
            command: Command = [UV, "venv", "--clear", "--python", python, venv]
            succeed(start(f"Making {venv}", command, CACHE / "logs" / f"{venv.name}.log"))
        held = venv / "pins.txt"
        held.write_text(pins)
        when_changed(
            venv / "requirements.stamp",
            [app, dev, held],
            lambda: pip_install("Installing the test tools", venv, "-r", app, "-r", dev, "-c", held),
        )


def pip_install(name: str, venv: Path, *arguments: str | Path) -> None:
    # setup.py finds a bench by the shell's folder, and a bench is the folder that holds its environment.
    env = {"PWD": str(venv.parent)}
    command = [UV, "pip", "install", "--compile-bytecode", "--python", venv / "bin" / "python", *arguments]
    log = CACHE / "logs" / f"pip-{venv.parent.name}-{venv.name}.log"
    succeed(start(name, [str(part) for part in command], log, env=env))


def _apt_install(packages: list[str]) -> None:
    advice = f"Install these Debian packages, or what your system calls them: {' '.join(packages)}"
    root = os.geteuid() == 0
    if not shutil.which("apt-get") or not (root or shutil.which("sudo")):
        raise SetupError(advice)
    sudo = [] if root else ["sudo"] if sys.stdin and sys.stdin.isatty() else ["sudo", "--non-interactive"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]
    say(f"Installing {', '.join(packages)}")
    # These stay in the terminal's process group, where sudo can ask for a password.
    with lock("apt"):
        subprocess.run([*apt, "update"], check=False)
        # Without --no-remove, apt would take MySQL off the machine to make room for MariaDB.
        install = [*apt, "install", "--yes", "--no-remove", "--no-install-recommends", *packages]
        if subprocess.run(install, stdout=subprocess.DEVNULL, check=False).returncode:
            raise SetupError(f"apt-get failed. {advice}")
