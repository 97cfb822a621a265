"""The web page's static files. A requested name is only looked up among them, never turned into a path."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from wounds.server.problems import Denied

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def page_file(name: str) -> tuple[bytes, str]:
    """Return a static file's bytes and media type, or raise a 404."""
    if name not in _files():
        raise Denied(404, "there is no such file")
    return _files()[name], _TYPES[name.rpartition(".")[2]]


@cache
def _files() -> dict[str, bytes]:
    return dict(_within(files("wounds.server").joinpath("page"), ""))


def _within(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    for each in folder.iterdir():
        if each.is_dir():
            yield from _within(each, f"{prefix}{each.name}/")
        else:
            yield prefix + each.name, each.read_bytes()
