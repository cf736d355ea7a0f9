"""The official MCP client against the running site, directly and by the recipes in the docs."""

import asyncio
import json
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from decimal import Decimal
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import mcp
import pytest
import requests
from mcp.client import stdio, streamable_http
from running_site import BUYER, SALES, TERRITORY

from erpnext_chatbot.demo.books.users import PASSWORD

PATH = "/api/method/erpnext_chatbot.api.mcp.serve"
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
TOOLS = "find describe query get_document measure price check_books prepare run_report analyze search_result run_sql"
COMPANY = "Meridian Trading"
ORDERS = {"doctype": "Sales Order", "fields": ["name", "base_net_total"], "company": COMPANY}
IN_EUROPE = """territory in (select t.name from tabTerritory t, tabTerritory e
    where e.name = 'Europe' and t.lft between e.lft and e.rgt)"""


@pytest.fixture(autouse=True)
def turned_on(site, provider):
    with site.configured(chatbot_mcp=True):
        yield
    site.sql("delete from `tabChat Result`")


@pytest.fixture(scope="module")
def administrator(log_in):
    return log_in("Administrator")


@pytest.fixture(scope="module")
def api_key(site, administrator):
    users = []

    def api_key(user):
        users.append(user)
        path = "/api/method/frappe.core.doctype.user.user.generate_keys"
        secret = administrator.request("POST", path, json={"user": user}).json()["message"]["api_secret"]
        [(key,)] = site.sql("select api_key from tabUser where name = %s", user)
        return f"token {key}:{secret}"

    yield api_key
    site.sql("update tabUser set api_key = null, api_secret = null where name in %s", users)
    site.sql("delete from __Auth where fieldname = 'api_secret' and name in %s", users)


@pytest.fixture(scope="module")
def bearer(site, administrator):
    """By Frappe's authorization code flow. The redirect is read, never followed."""
    back = f"{site.url}/back"
    app = {"app_name": "MCP test", "scopes": "all", "skip_authorization": 1}
    app |= {"redirect_uris": back, "default_redirect_uri": back}
    client = administrator.request("POST", "/api/resource/OAuth Client", json=app).json()["data"]["name"]
    oauth, common = "/api/method/frappe.integrations.oauth2", {"client_id": client, "redirect_uri": back}

    def bearer(user):
        asked = common | {"response_type": "code", "scope": "all"}
        with requests.Session() as browser:
            browser.post(f"{site.url}/api/method/login", {"usr": user, "pwd": PASSWORD}, timeout=60)
            approved = browser.get(
                f"{site.url}{oauth}.approve", params=asked, allow_redirects=False, timeout=60
            )
        assert approved.is_redirect, approved.text
        [code] = parse_qs(urlsplit(approved.headers["Location"]).query)["code"]
        grant = common | {"grant_type": "authorization_code", "code": code}
        token = requests.post(f"{site.url}{oauth}.get_token", grant, timeout=60).json()
        return f"Bearer {token['access_token']}"

    yield bearer
    for table in ("OAuth Bearer Token", "OAuth Authorization Code"):
        site.sql(f"delete from `tab{table}` where client = %s", client)
    assert administrator.request("DELETE", f"/api/resource/OAuth Client/{client}").ok


@asynccontextmanager
async def connected(url, headers):
    """Yields the client and the server's instructions. Frappe 15's stack has mcp 1, and 16's has mcp 2."""
    if hasattr(mcp, "Client"):
        import httpx2

        async with (
            httpx2.AsyncClient(headers=headers, timeout=120) as http,
            mcp.Client(streamable_http.streamable_http_client(url, http_client=http)) as client,
        ):
            yield client, client.instructions
    else:
        async with (
            streamable_http.streamablehttp_client(url, headers, timeout=120) as (read, write, _),
            mcp.ClientSession(read, write) as client,
        ):
            yield client, (await client.initialize()).instructions


@asynccontextmanager
async def started(server):
    """Starts a local program and talks to it, as Claude Desktop does."""
    program = stdio.StdioServerParameters(**server | {"env": os.environ | server["env"]})
    async with stdio.stdio_client(program) as (read, write), mcp.ClientSession(read, write) as client:
        yield client, (await asyncio.wait_for(client.initialize(), 180)).instructions


def recipe(client, site, token):
    """The server's entry in the client's part of docs/api.md, filled in as the page says."""
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    kind, text = re.search(rf"^### {client}\n.*?```(\w+)\n(.*?)```", page, re.DOTALL | re.MULTILINE).groups()
    text = text.replace("https://erp.example.com", site.url)
    text = text.replace("API_KEY:API_SECRET", token.removeprefix("token "))
    if kind == "sh":
        *_, url, option, header = shlex.split(text.replace("\\\n", ""))
        assert option == "--header"
        server = {"url": url, "headers": dict([header.split(": ")])}
    else:
        server = json.loads(text)["servers" if client == "VS Code" else "mcpServers"]["erpnext"]
    assert site.url + PATH in server.get("args", [server.get("url")])
    return server


def with_client(site, authorization, use):
    return over(connected(site.url + PATH, {"Authorization": authorization}), use)


def over(connection, use):
    async def run():
        async with connection as (client, instructions):
            return await use(client, instructions)

    # Playwright keeps an event loop running in the main thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()


def wire(reply):
    return reply.model_dump(by_alias=True, mode="json")


async def call(client, name, /, **arguments):
    result = wire(await client.call_tool(name, arguments))
    content = json.loads(result["content"][0]["text"])
    assert result["isError"] == ("error" in content)
    return content


async def read(client, uri):
    return json.loads(wire(await client.read_resource(uri))["contents"][0]["text"])


@pytest.mark.parametrize("login", ["api_key", "bearer"])
def test_two_users_list_and_call_the_tools_and_each_gets_their_own_orders(site, login, request):
    async def add_up_orders(client, instructions):
        tools = wire(await client.list_tools())["tools"]
        assert [tool["name"] for tool in tools] == TOOLS.split()
        assert all(tool["annotations"]["readOnlyHint"] for tool in tools)
        assert COMPANY in instructions
        orders = await call(client, "query", **ORDERS)
        sums = await call(
            client, "analyze", sql=f"select count(*), sum(base_net_total) from {orders['result']}"
        )
        [(count, amount)] = sums["rows"]
        return count, Decimal(amount), "narrowed" in sums

    found = {}
    for user, condition in ((SALES, "true"), (TERRITORY, IN_EUROPE)):
        found[user] = with_client(site, request.getfixturevalue(login)(user), add_up_orders)
        [expected] = site.sql(
            f"""select count(*), sum(base_net_total) from `tabSales Order`
            where docstatus = 1 and company = %s and {condition}""",
            COMPANY,
        )
        assert found[user] == (*expected, user == TERRITORY)
    assert 0 < found[TERRITORY][0] < found[SALES][0]
    assert site.sql("select user, tool from `tabChat Audit Log` where purpose = 'MCP' order by creation") == [
        (user, tool) for user in (SALES, TERRITORY) for tool in ("query", "analyze")
    ]


def test_a_buyer_reads_their_metadata_and_is_refused_sales(site, bearer):
    async def look_around(client, instructions):
        [resource] = wire(await client.list_resources())["resources"]
        [template] = wire(await client.list_resource_templates())["resourceTemplates"]
        return (
            await read(client, resource["uri"]),
            await read(client, template["uriTemplate"].format(doctype="Purchase%20Order")),
            await call(client, "query", **ORDERS),
        )

    overview, described, orders = with_client(site, bearer(BUYER), look_around)
    assert {"Purchase Order", "Sales Order"} & set(overview["doctypes"]) == {"Purchase Order"}
    assert [(described["row_count"],)] == site.sql("select count(*) from `tabPurchase Order`")
    assert "no permission" in orders["error"]


def test_a_cookie_or_an_expired_token_is_no_login(site, sales, bearer):
    token = {"Authorization": bearer(BUYER)}
    for headers in ({}, {"Authorization": "Bearer wrong"}, token):
        assert sales.request("POST", PATH, json=PING, headers=headers).status_code == 401
    assert requests.post(site.url + PATH, json=PING | {"sid": sales.sid}, timeout=60).status_code == 401

    def status():
        return requests.post(site.url + PATH, json=PING, headers=token, timeout=60).status_code

    assert status() == 200
    site.sql(
        "update `tabOAuth Bearer Token` set expiration_time = '2001-01-01' where name = %s",
        token["Authorization"].split()[1],
    )
    assert status() == 401


@pytest.fixture
def bridge_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MCP_REMOTE_CONFIG_DIR", str(tmp_path))


@pytest.mark.parametrize("name", ["Claude Desktop", "Claude Code", "Cursor", "VS Code"])
def test_a_clients_recipe_gives_a_user_their_own_orders(site, api_key, bridge_folder, name):
    async def count_orders(client, instructions):
        assert COMPANY in instructions
        assert [tool["name"] for tool in wire(await client.list_tools())["tools"]] == TOOLS.split()
        assert "Sales Order" in (await read(client, "erpnext://overview"))["doctypes"]
        orders = await call(client, "query", **ORDERS)
        return (await call(client, "analyze", sql=f"select count(*) from {orders['result']}"))["rows"]

    server = recipe(name, site, api_key(TERRITORY))
    connection = started(server) if name == "Claude Desktop" else connected(server["url"], server["headers"])
    [(expected,)] = site.sql(
        f"select count(*) from `tabSales Order` where docstatus = 1 and company = %s and {IN_EUROPE}", COMPANY
    )
    assert over(connection, count_orders) == [[expected]]


def test_the_bridge_stops_at_a_wrong_key_and_names_the_cause(site, bridge_folder):
    server = recipe("Claude Desktop", site, "token wrong:key")
    command, env = [server["command"], *server["args"]], os.environ | server["env"]
    done = subprocess.run(command, env=env, input="", capture_output=True, text=True, timeout=180)
    assert done.returncode and "401" in done.stderr and "--header" in done.stderr, done.stderr
