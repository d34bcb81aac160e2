"""Fetches the corpora's files once, and accepts only the pinned bytes."""

import hashlib
import os
import tomllib
from dataclasses import dataclass
from http.client import HTTPException
from importlib.resources import files
from pathlib import Path
from urllib.request import urlopen

from rich.console import Console
from rich.progress import wrap_file

from bot.errors import UserError

ORIGIN = "https://raw.githubusercontent.com"
MIRROR_VARIABLE = "HATESCREEN_CORPUS_MIRROR"


@dataclass(frozen=True)
class Source:
    title: str
    credit: str
    home: str
    licence: str
    trains: bool
    folder: str
    files: dict[str, str]


SOURCES = {
    name: Source(**fields)
    for name, fields in tomllib.loads(
        files(__package__).joinpath("sources.toml").read_text("utf-8")
    ).items()
}


def fetch(source: Source, name: str, cache: Path) -> bytes:
    """One of the source's files: from the cache, else the mirror (a folder or URL), else GitHub."""
    digest = source.files[name]
    cached = cache / digest
    if cached.is_file() and _sha256(content := cached.read_bytes()) == digest:
        return content

    origin = os.environ.get(MIRROR_VARIABLE) or ORIGIN
    if "://" not in origin:
        origin = Path(origin).resolve().as_uri()
    url = f"{origin.rstrip('/')}/{source.folder}/{name}"
    try:
        content = _download(url, f"{source.title}: {name}")
    except (OSError, HTTPException) as error:
        raise UserError(
            f"Cannot download {url} ({error}): check the connection, "
            f"or set {MIRROR_VARIABLE} to a copy of the corpora."
        ) from error
    if _sha256(content) != digest:
        raise UserError(
            f"{url} is not the file that was pinned (its SHA-256 differs): try again, "
            f"or set {MIRROR_VARIABLE} to an untouched copy of the corpora."
        )
    cache.mkdir(parents=True, exist_ok=True)
    cached.write_bytes(content)
    return content


def _download(url: str, description: str) -> bytes:
    console = Console(stderr=True)
    with (
        urlopen(url, timeout=60) as response,
        wrap_file(
            response,
            int(response.headers.get("Content-Length", 0)),
            description=description,
            console=console,
            transient=True,
            disable=not console.is_terminal,
        ) as body,
    ):
        return b"".join(iter(lambda: body.read(1 << 16), b""))


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
