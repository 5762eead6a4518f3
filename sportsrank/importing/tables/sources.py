"""The bytes of a file, a URL, standard input or an open stream."""

import base64
import gzip
import io
import os
import re
import sys
import zlib
from http.client import HTTPException, InvalidURL
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit
from urllib.request import BaseHandler, Request, build_opener

from sportsrank import __version__
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.importing import limits
from sportsrank.passwords import is_mistyped_url

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | IO[bytes] | IO[str] | pd.DataFrame"

# One slash is enough, because Path() turns two into one.
_URL = re.compile(r"([a-z][a-z0-9+]+):/+(.*)", re.IGNORECASE | re.DOTALL)
_PLAIN_HOST = re.compile(r"([\w-]+(\.[\w-]+)+|localhost|\[[\w:.]+\])(:\d+)?([/?#]|$)")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_GZIP = b"\x1f\x8b"
_BLOCK = 1 << 22


def is_frame(source: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, pandas.DataFrame)


def source_name(source: Source) -> str:
    """What messages call the source. A URL loses its login and query, which may hold secrets."""
    if is_frame(source):
        return "DataFrame"
    if not isinstance(source, str | os.PathLike):
        return str(getattr(source, "name", "stream"))
    text = os.fspath(source)
    if url := _URL.fullmatch(text):
        return f"{url[1]}://{_without_secrets(url[2])}"
    if is_mistyped_url(text):
        return "a mistyped URL"
    return "standard input" if text == "-" else text


def _without_secrets(address: str) -> str:
    """The host and path of an address that has lost its scheme."""
    address = re.split(r"[?&;]\w+=(?![^@]*@[^/]*/)", address)[0]
    if not _PLAIN_HOST.match(address):
        # A password may hold any character, so the login is everything up to the last @.
        address = address.rpartition("@")[2]
    # If the @ was left out, the password stands where a port would.
    return re.sub(r"^[^/\[]*:(?!\d+(/|$)).*", "…", re.split("[?#]", address)[0])


def read_bytes(source: Source) -> bytes:
    """Everything in the source, unpacked if it is gzipped."""
    name = source_name(source)
    try:
        data = _fetch(source, name)
        if data.startswith(_GZIP):
            unpacked = gzip.GzipFile(fileobj=io.BytesIO(data))
            data = _drain(unpacked, name, limits.UNPACKED_BYTES, "bytes when unpacked")
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise SportsrankError(f"{name} is damaged or cut short. Get a new copy.") from None
    except IsADirectoryError:
        raise SportsrankError(f"{name} is a folder. Name its files, as in {name}/*.csv.") from None
    except OSError as error:
        raise SportsrankError(f"Cannot read {name}: {error.strerror or error}.") from None
    except UnicodeError:
        raise SportsrankError(f"Cannot read {name} as text. Open it in binary mode.") from None
    return data


def _fetch(source: Any, name: str) -> bytes:
    if isinstance(source, str | os.PathLike):
        text = os.fspath(source)
        if text == "-":
            return _drain(getattr(sys.stdin, "buffer", sys.stdin), name, limits.FILE_BYTES, "bytes")
        if _URL.fullmatch(text):
            return _download(text, name)
        if is_mistyped_url(text):
            raise SportsrankError(
                "No file has that name, which looks like a mistyped URL. "
                "Write a URL like https://user:password@host/results.csv."
            )
        limits.check_limit(name, Path(text).stat().st_size, limits.FILE_BYTES, "bytes")
        with Path(text).open("rb") as file:
            return _drain(file, name, limits.FILE_BYTES, "bytes")
    if not hasattr(source, "read"):
        raise UsageError(
            f"Cannot read results from a {type(source).__name__}. "
            "Pass a path, a URL, an open file or a DataFrame."
        )
    return _drain(source, name, limits.FILE_BYTES, "bytes")


def _drain(stream: Any, name: str, most: int, unit: str) -> bytes:
    data = io.BytesIO()
    while block := stream.read(_BLOCK):
        data.write(block.encode() if isinstance(block, str) else block)
        limits.check_limit(name, data.tell(), most, unit)
    return data.getvalue()


class _Login(BaseHandler):
    """Adds a login to each request for its own server, and to no other that a redirect names.

    The password managers of urllib will not do: they send the login of https://host to http://host.
    """

    def __init__(self, login: str, address: str) -> None:
        self._header = f"Basic {base64.b64encode(unquote(login).encode()).decode()}"
        self._origin = _origin(address)

    def http_request(self, request: Request) -> Request:
        origin = _origin(request.full_url)
        host = origin[1]
        if (self._origin, origin) == (("http", host, 80), ("https", host, 443)):
            self._origin = origin
        if origin == self._origin:
            request.add_unredirected_header("Authorization", self._header)
        return request

    https_request = http_request


def _origin(address: str) -> tuple[str, str | None, int]:
    url = urlsplit(address)
    return url.scheme, url.hostname, url.port or _DEFAULT_PORTS[url.scheme]


def _download(address: str, name: str) -> bytes:
    scheme, _, rest = address.partition(":")
    if scheme.lower() not in _DEFAULT_PORTS:
        raise SportsrankError(f"Cannot download {name}: only http and https addresses are read.")
    try:
        url = urlsplit(f"{scheme}://{rest.lstrip('/')}")
        login, _, host = url.netloc.rpartition("@")
        path = quote(url.path, safe="%/:=@+,;~")
        request = Request(url._replace(netloc=host, path=path).geturl())
        request.add_header("User-Agent", f"sportsrank/{__version__}")
        opener = build_opener(_Login(login, request.full_url)) if login else build_opener()
        with opener.open(request, timeout=limits.DOWNLOAD_SILENCE_SECONDS) as response:
            promised = getattr(response, "length", None) or 0
            limits.check_limit(name, promised, limits.FILE_BYTES, "bytes")
            data = _drain(response, name, limits.FILE_BYTES, "bytes")
        if len(data) >= promised:
            return data
        cause = "the download was cut short"
    except SportsrankError:
        raise
    except HTTPError as error:
        error.close()
        cause = f"the server answered {error.code} {error.reason}"
    except OSError as error:
        cause = str(getattr(error, "reason", error))
    except (InvalidURL, ValueError):
        # Their own messages quote parts of the address.
        cause = "the address is malformed"
    except HTTPException:
        cause = "the server's answer was broken or cut short"
    raise SportsrankError(f"Cannot download {name}: {cause}.")
