"""Fetches Kafka's own jars once, and checks them against the hashes in jars.txt at every use."""

import hashlib
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from askance.errors import AskanceError


class Jar(NamedTuple):
    coordinates: str
    size: int
    sha256: str

    @property
    def filename(self) -> str:
        return "{1}-{2}.jar".format(*self.coordinates.split(":"))

    def matches(self, file: Path) -> bool:
        return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    rows = map(str.split, files(__package__).joinpath("jars.txt").read_text().splitlines())
    return [Jar(coordinates, int(size), sha256) for coordinates, size, sha256 in rows]


def kafka_jars(jars: list[Jar] | None = None) -> list[Path]:
    """The broker's class path, in the user's cache. Downloads what is missing or damaged."""
    jars = jars or pinned_jars()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "askance" / "jars"
    if missing := [jar for jar in jars if not jar.matches(cache / jar.filename)]:
        try:
            _download_all(missing, cache)
        except OSError as error:
            raise AskanceError(
                f"Cannot keep Kafka's jars in {cache}: {error.strerror}. XDG_CACHE_HOME names another place."
            ) from None
    return [cache / jar.filename for jar in jars]


def _download_all(jars: list[Jar], cache: Path) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    cache.mkdir(parents=True, exist_ok=True)
    progress = Progress(
        "Downloading Apache Kafka", BarColumn(), DownloadColumn(), console=Console(stderr=True)
    )
    with progress, tempfile.TemporaryDirectory(dir=cache) as scratch:
        task = progress.add_task("", total=sum(jar.size for jar in jars))
        pool = ThreadPoolExecutor(8)
        try:
            for done in as_completed(pool.submit(_download, jar, Path(scratch), cache) for jar in jars):
                progress.advance(task, done.result().size)
        finally:
            pool.shutdown(cancel_futures=True)


def _download(jar: Jar, scratch: Path, cache: Path) -> Jar:
    from jgo.maven import MavenContext

    group, name, version = jar.coordinates.split(":")
    artifact = (
        MavenContext(repo_cache=scratch, timeout=60).project(group, name).at_version(version).artifact()
    )
    try:
        file = artifact.resolve()
    except (OSError, RuntimeError) as error:
        raise AskanceError(f"Cannot download {jar.filename}, a part of Kafka: {error}") from None
    if not jar.matches(file):
        raise AskanceError(
            f"The download of {jar.filename} does not have its pinned hash, so it was not used."
        )
    file.replace(cache / jar.filename)
    return jar
