"""MkDocs hooks that bring the README, and each file outside docs/ that is linked, into the site.

A link is written as it is in the repository. In the site, the README is the home page and any other
file from outside docs/ is under repository/. A folder becomes a page that lists its files.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

# Code is matched too, so that what looks like a link within it is passed over.
_CODE_OR_LINK = re.compile(
    r"(?ms)^ *```.*?^ *```|`[^`\n]*`|\]\((?P<path>[^)#\s:/][^)#\s:]*)(?P<anchor>#[^)\s]*)?\)"
)
_IMAGES = (".png", ".svg", ".jpg")
_NOT_LISTED = ("build", "__pycache__")


def _place(root: Path, path: Path) -> str:
    """Returns where the site has a file or a folder of the repository."""
    name = path.relative_to(root).as_posix()
    if name == "README.md":
        return "index.md"
    if name.startswith("docs/"):
        return name.removeprefix("docs/")
    if path.is_dir():
        return posixpath.normpath(f"repository/{name}/files.md")
    # A browser shows a source that ends in .txt, and would offer to download any other.
    return f"repository/{name}" if path.suffix in (".md", *_IMAGES) else f"repository/{name}.txt"


def _listing(root: Path, folder: Path) -> str:
    """Returns a page that links each file in the folder."""
    names = sorted(n for n in os.listdir(folder) if n[0] != "." and n not in _NOT_LISTED)
    links = "".join(f"- [`{name}`]({name})\n" for name in names)
    return f"# {folder.relative_to(root).as_posix()}\n\n{links}"


def _page(root: Path, path: Path, on_link: Callable[[Path], None]) -> str:
    """Returns a page or a folder's listing, with each link led to its target's place in the site.

    A link to a missing file is rewritten too, so that MkDocs reports it.
    """
    folder = path if path.is_dir() else path.parent
    start = posixpath.dirname(_place(root, path)) or "."

    def relink(match: re.Match[str]) -> str:
        if not match["path"]:
            return match[0]
        target = Path(os.path.normpath(folder / match["path"]))
        if not target.is_relative_to(root):
            return match[0]
        on_link(target)
        return f"]({posixpath.relpath(_place(root, target), start)}{match['anchor'] or ''})"

    text = _listing(root, path) if path.is_dir() else path.read_text(encoding="utf-8")
    return _CODE_OR_LINK.sub(relink, text)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Rewrites the links of each page, and adds whatever they lead to outside docs/."""
    docs = Path(config.docs_dir)
    root = docs.parent
    linked = [root / "README.md"]
    for page in files.documentation_pages():
        page.content_string = _page(root, docs / page.src_uri, linked.append)
    while linked:
        path = linked.pop()
        place = _place(root, path)
        if not path.exists() or place in files.src_uris:
            continue
        is_page = place.endswith(".md")
        content = _page(root, path, linked.append) if is_page else path.read_bytes()
        files.append(
            File.generated(config, place, content=content, inclusion=InclusionLevel.NOT_IN_NAV)
        )
    return files
