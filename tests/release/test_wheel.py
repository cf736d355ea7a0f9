"""Builds as an installer does: an sdist from the checkout, and a wheel from that sdist."""

import shutil
import subprocess
import sys
import tarfile
import zipfile
from email import message_from_bytes
from pathlib import Path

import pytest

from erpnext_chatbot import __version__

CHECKOUT = Path(__file__).parents[2]
APP = "erpnext_chatbot"
TRANSLATION = f"{APP}/locale/de.po"
LEFT_BY_BENCH_BUILD = (f"{APP}/public/dist/js/old.bundle.AAAA.js", f"{APP}/public/node_modules/x/index.js")


def build(kind, source, into):
    code = f"import sys, setuptools.build_meta as backend; backend.build_{kind}(sys.argv[1])"
    run = subprocess.run([sys.executable, "-c", code, into], cwd=source, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    (built,) = into.iterdir()
    return built


@pytest.fixture(scope="module")
def tracked():
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=CHECKOUT, text=True).split("\0")
    return [name for name in names if (CHECKOUT / name).is_file()]


@pytest.fixture(scope="module")
def wheel(tracked, tmp_path_factory):
    # A copy, since setuptools takes in whatever an earlier build listed in the checkout's egg-info.
    source, unpacked = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("unpacked")
    for name in (*tracked, TRANSLATION, *LEFT_BY_BENCH_BUILD):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        if name in tracked:
            shutil.copy(CHECKOUT / name, source / name)
        (source / name).touch()
    with tarfile.open(build("sdist", source, tmp_path_factory.mktemp("sdist"))) as sdist:
        sdist.extractall(unpacked, filter="data")
    with zipfile.ZipFile(build("wheel", *unpacked.iterdir(), tmp_path_factory.mktemp("wheel"))) as archive:
        yield archive


def test_the_wheel_holds_the_packages_tracked_files_and_translations_and_nothing_else(wheel, tracked):
    wanted = {name for name in tracked if name.startswith(f"{APP}/") and not name.endswith(".gitignore")}
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted | {TRANSLATION}


def test_the_wheel_asks_for_every_requirement_and_not_for_pypis_frappe(wheel):
    metadata = message_from_bytes(wheel.read(f"{APP}-{__version__}.dist-info/METADATA"))
    lines = (CHECKOUT / "requirements.txt").read_text().splitlines()
    required = metadata.get_all("Requires-Dist")
    assert len(required) == sum(1 for line in lines if line and not line.startswith("#"))
    assert not [each for each in required if each.lower().startswith(("frappe", "erpnext"))]
