import os
import shutil

import pytest
from chat_page import ChatPage
from desk_form import Form
from playwright.sync_api import expect, sync_playwright
from running_site import BUYER, SALES, Client, Site, Worker

from erpnext_chatbot.demo.books.users import PASSWORD
from erpnext_chatbot.tests.loopback import Loopback

ENVIRONMENT = (
    "CHATBOT_TEST_URL",
    "CHATBOT_TEST_SITE",
    "BENCH_DIR",
    "FRAPPE_REDIS_QUEUE",
    "FRAPPE_REDIS_CACHE",
)
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def site():
    if missing := [name for name in ENVIRONMENT if not os.environ.get(name)]:
        pytest.exit(f"The browser tests need {', '.join(missing)}. Run ./scripts/test browser.", returncode=1)
    site = Site(*(os.environ[name] for name in ENVIRONMENT[:3]))
    if not site.config.get("allow_tests"):
        pytest.exit("The browser tests delete every chat, so the site must set allow_tests.", returncode=1)
    site.forget_chats()
    return site


@pytest.fixture(scope="session")
def provider(site):
    with Loopback() as server, site.configured(chatbot_providers=[server.provider()]):
        yield server


@pytest.fixture(scope="session")
def stock_worker(site, tmp_path_factory):
    worker = Worker(site, tmp_path_factory.mktemp("worker") / "worker.log")
    yield worker
    worker.kill()


@pytest.fixture
def worker(stock_worker):
    stock_worker.start()
    return stock_worker


@pytest.fixture(autouse=True)
def model(site, provider):
    """The scripted model. A step that is unused or missing fails the test."""
    yield provider
    site.forget_chats()
    provider.verify()


@pytest.fixture(scope="session")
def log_in(site):
    return lambda user: Client.log_in(site.url, user, "admin" if user == "Administrator" else PASSWORD)


@pytest.fixture
def sales(log_in):
    """The Sales User over HTTP, in a login apart from the browser's."""
    return log_in(SALES)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"),
            args=[
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *localhost",
            ],
        )


@pytest.fixture
def visit(site, browser, log_in):
    """Opens a browser window as a user or a guest. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith((f"{site.url}/", "data:", "blob:")):
            faults.append(f"Outside request: {request.url}")

    def visit(user=None, **options):
        context = browser.new_context(base_url=site.url, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_request)
        context.on("weberror", lambda error: faults.append(error.error.stack or error.error.message))
        if user:
            context.add_cookies([{"name": "sid", "value": log_in(user).sid, "url": site.url}])
        return ChatPage(context.new_page())

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def chat(worker, visit):
    """The page with a new chat, as the Sales User."""
    return visit(SALES).open()


@pytest.fixture
def buyer_without_the_role(site, log_in):
    administrator, path = log_in("Administrator"), f"/api/resource/User/{BUYER}"
    roles = [row["role"] for row in administrator.request("GET", path).json()["data"]["roles"]]

    def set_roles(names):
        assert administrator.request("PUT", path, json={"roles": [{"role": name} for name in names]}).ok

    set_roles(set(roles) - {"Chatbot User"})
    yield BUYER
    set_roles(roles)


@pytest.fixture
def form_of(site, worker, visit, model, log_in):
    """Opens the desk as a user, to make documents in. What they save is deleted afterwards."""
    forms = []

    def form_of(user="controller@example.com"):
        forms.append(
            Form(visit(user, viewport={"width": 1400, "height": 900}), model, log_in("Administrator"))
        )
        return forms[-1]

    yield form_of
    for form in forms:
        form.delete_saved()
