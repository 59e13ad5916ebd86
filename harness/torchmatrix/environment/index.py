"""Which torch wheels an index has, read from its simple API (PEP 691, or the HTML of PEP 503)."""

import html
import re
from dataclasses import dataclass
from urllib.parse import unquote

from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version

from torchmatrix.errors import UnavailableError

_PLATFORM_TAGS = {
    "linux-64": r"(many)?linux.*x86_64",
    "linux-aarch64": r"(many)?linux.*aarch64",
    "osx-64": r"macosx.*(x86_64|universal2)",
    "osx-arm64": r"macosx.*(arm64|universal2)",
}


@dataclass(frozen=True)
class Wheel:
    version: Version
    python: tuple[int, int]
    platform: str
    uploaded: str | None = None

    def runs_on(self, platform: str) -> bool:
        return platform in _PLATFORM_TAGS and bool(re.fullmatch(_PLATFORM_TAGS[platform], self.platform))


def torch_wheels(index: str) -> list[Wheel]:
    """Every torch wheel for an ordinary CPython, leaving out the yanked ones."""
    import requests

    session = requests.Session()
    session.mount(index, requests.adapters.HTTPAdapter(max_retries=2))
    accepted = "application/vnd.pypi.simple.v1+json, text/html;q=0.1"
    try:
        with session, session.get(f"{index.rstrip('/')}/torch/", headers={"Accept": accepted}, timeout=60) as reply:
            reply.raise_for_status()
            if "json" in reply.headers.get("Content-Type", ""):
                listed = [(f["filename"], f.get("upload-time")) for f in reply.json()["files"] if not f.get("yanked")]
            else:
                listed = [(name, None) for name in _linked_files(reply.text)]
    except (requests.RequestException, KeyError) as error:
        where = re.sub(r"://[^/@]+@", "://", index)
        raise UnavailableError(
            f"Can't read the list of torch releases from {where} ({type(error).__name__}). "
            "Check the network, and the `index` or `wheel-index` setting.",
            "download-failed",
        ) from error
    return [wheel for name, uploaded in listed for wheel in _wheels(name, uploaded)]


def _linked_files(page: str) -> list[str]:
    links = (
        re.search(r"""href=["']([^"'#?]+)""", tag) for tag in re.findall(r"<a\s[^>]*>", page) if "yanked" not in tag
    )
    return [unquote(html.unescape(link[1])).rpartition("/")[2] for link in links if link]


def _wheels(file_name: str, uploaded: str | None) -> set[Wheel]:
    try:
        _, version, _, tags = parse_wheel_filename(file_name)
    except InvalidWheelFilename:
        return set()
    return {
        Wheel(version, (int(python[1]), int(python[2])), tag.platform, uploaded)
        for tag in tags
        if (python := re.fullmatch(r"cp(\d)(\d+)", tag.interpreter)) and not tag.abi.endswith("t")
    }
