"""Where the login of a URL goes when the server redirects."""

import base64
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import Request

import pytest

from sportsrank.importing.tables.sources import _Login, read_bytes

LOGIN = "Basic " + base64.b64encode(b"me:s@cret").decode()


class Redirecting(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.logins.append(self.headers["Authorization"])
        target = self.server.redirects.get(self.path)
        self.send_response(302 if target else 200)
        self.send_header("Location", target)
        self.end_headers()
        self.wfile.write(b"results")

    def log_message(self, *_):
        pass


@contextmanager
def serving(redirects):
    with HTTPServer(("127.0.0.1", 0), Redirecting) as server:
        server.logins, server.redirects = [], redirects
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def test_the_login_stays_with_its_server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with (
        serving({"/c": "/d"}) as other,
        serving({"/old/a": "/new/b", "/new/b": f"http://{other.host}/c"}) as own,
    ):
        assert read_bytes(f"http://me:s%40cret@{own.host}/old/a") == b"results"
    assert (own.logins, other.logins) == ([LOGIN, LOGIN], [None, None])


@pytest.mark.parametrize(
    ("addresses", "sent"),
    [
        (["https://a.test/", "https://A.test:443/r"], True),
        (["http://a.test/", "https://a.test/"], True),
        (["https://a.test/", "http://a.test/"], False),
        (["https://a.test:8443/", "http://a.test:8443/"], False),
        (["http://a.test/", "https://a.test/", "http://a.test/"], False),
        (["https://a.test/", "https://a.test:8443/"], False),
        (["https://a.test/", "https://files.a.test/"], False),
        (["http://a.test/", "https://b.test/"], False),
    ],
)
def test_which_redirects_get_the_login(addresses, sent):
    """The requests are only prepared, and never sent."""
    handler = _Login("me:s%40cret", addresses[0])
    for request in map(Request, addresses):
        getattr(handler, f"{request.type}_request")(request)
    assert request.get_header("Authorization") == (LOGIN if sent else None)
