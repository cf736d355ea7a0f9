import multiprocessing
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

PROCESSES = 4
THREADS = 25


def send_together(client, session_ids, barrier):
    def send(session_id):
        barrier.wait(60)
        reply = client.post("send_message", session_id=session_id, message="Hello")
        return reply.status_code, reply.json().get("exc_type")

    with ThreadPoolExecutor(len(session_ids)) as threads:
        return list(threads.map(send, session_ids))


def test_exactly_20_of_100_concurrent_sends_pass(site, sales, worker):
    # A chat for each send, since one chat would refuse all but its first for being busy.
    shares = [[sales.call("create_session")["session_id"] for _ in range(THREADS)] for _ in range(PROCESSES)]
    spawn = multiprocessing.get_context("spawn")

    # With no key, each accepted turn ends without a model call.
    with site.configured(chatbot_providers=None, gemini_api_key=None):
        with spawn.Manager() as shared, spawn.Pool(PROCESSES) as pool:
            barrier = shared.Barrier(PROCESSES * THREADS)
            replies = pool.starmap(send_together, [(sales, share, barrier) for share in shares], chunksize=1)
        site.wait_for("select 1 from `tabChat Session` having sum(pending_seq) = 0")

    outcomes = Counter(reply for share in replies for reply in share)
    assert outcomes == {(200, None): 20, (429, "RateLimited"): 80}
    assert site.sql("select count(*) from `tabChat Session Message` where role = 'user'") == [(20,)]
