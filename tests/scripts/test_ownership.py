from contextlib import ExitStack

import pytest

from scripts.devenv import cache
from scripts.devenv import site as site_module
from scripts.devenv.bench import Bench
from scripts.devenv.cache import APP, CHECKOUT
from scripts.devenv.processes import SetupError
from scripts.devenv.releases import RELEASES
from scripts.devenv.site import Site


@pytest.fixture
def bench(tmp_path, monkeypatch):
    for module in (cache, site_module):
        monkeypatch.setattr(module, "CACHE", tmp_path / "cache")
    for part in ("apps", "sites"):
        (tmp_path / "bench" / part).mkdir(parents=True)
    return Bench(tmp_path / "bench")


@pytest.mark.parametrize("other_exists", [True, False])
def test_a_link_to_another_checkout_is_repointed(bench, tmp_path, other_exists):
    other, link = tmp_path / "other", bench.path / "apps" / APP
    if other_exists:
        other.mkdir()
    link.symlink_to(other)
    bench.link()
    assert link.resolve() == CHECKOUT
    assert other.exists() == other_exists


def test_a_link_in_use_is_not_repointed(bench, tmp_path):
    link = bench.path / "apps" / APP
    link.symlink_to(tmp_path)
    with cache.lock(f"link-{bench.id}", shared=True), pytest.raises(SetupError, match="is running"):
        bench.link()
    assert link.readlink() == tmp_path


def test_a_real_copy_of_the_app_is_never_replaced(bench):
    work = bench.path / "apps" / APP / "work.py"
    work.parent.mkdir()
    work.write_text("unsaved")
    with pytest.raises(SetupError, match="another copy"):
        bench.link()
    assert work.read_text() == "unsaved"


def test_a_folder_that_is_no_bench_is_not_made_into_one(bench, monkeypatch):
    monkeypatch.setenv("BENCH_DIR", str(bench.path))
    with pytest.raises(SetupError, match="is not a bench"):
        Bench.find()


def test_a_bench_of_another_version_is_refused(bench, monkeypatch):
    for part in ("env/bin/python", "sites/apps.txt", "apps/erpnext/README", "apps/frappe/frappe/__init__.py"):
        (bench.path / part).parent.mkdir(parents=True, exist_ok=True)
        (bench.path / part).write_text('__version__ = "16.18.2"')
    monkeypatch.setenv("BENCH_DIR", str(bench.path))
    assert Bench.find(RELEASES[16]).path == bench.path
    with pytest.raises(SetupError, match="has Frappe 16, not 15"):
        Bench.find()


def test_a_checkout_runs_on_one_version_at_a_time(bench):
    other = Bench(bench.path, RELEASES[16])
    with ExitStack() as stack:
        bench.claim_assets(stack)
        bench.claim_assets(stack)
        with pytest.raises(SetupError, match="running on Frappe 15"):
            other.claim_assets(stack)
    with ExitStack() as stack:
        other.claim_assets(stack)


@pytest.mark.parametrize("make", [lambda path: path.mkdir(), lambda path: path.symlink_to("elsewhere")])
def test_someone_elses_site_is_refused(bench, make):
    make(bench.sites / "demo.localhost")
    with ExitStack() as stack, pytest.raises(SetupError, match="not made by this script"):
        Site(bench, "demo.localhost").claim(stack)


def test_a_site_runs_once_at_a_time(bench):
    with ExitStack() as stack:
        Site(bench, "demo.localhost").claim(stack)
        Site(bench, "chatbot-test.localhost").claim(stack)
        with pytest.raises(SetupError, match="already running"):
            Site(bench, "demo.localhost").claim(stack)


def test_a_step_repeats_until_it_succeeds_and_again_when_its_input_changes(tmp_path):
    stamp, source, runs = tmp_path / "stamp", tmp_path / "source" / "a.js", []
    source.parent.mkdir()
    source.write_text("one")
    with pytest.raises(ZeroDivisionError):
        cache.when_changed(stamp, [source.parent], lambda: 1 / 0)
    for text in ("one", "one", "two"):
        source.write_text(text)
        cache.when_changed(stamp, [source.parent], lambda: runs.append(source.read_text()))
    assert runs == ["one", "two"]
