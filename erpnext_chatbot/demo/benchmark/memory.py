"""The peak memory of some work, in a process that has done nothing else."""

import multiprocessing
import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import frappe

_MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def peak_mb(work: Callable[[], object], user: str) -> float:
    """`work` is a module's function, which the new process imports."""
    # A spawned process would inherit this one's peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_run, frappe.local.site, frappe.local.sites_path, user, work).result()


def _run(site: str, sites_path: str, user: str, work: Callable[[], object]) -> float:
    frappe.init(site, sites_path)
    try:
        frappe.connect()
        frappe.set_user(user)
        work()
    finally:
        frappe.destroy()
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _MAXRSS_PER_MB, 1)
