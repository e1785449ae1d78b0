"""usage: gather.py FOLDER

Copies the Markdown into FOLDER as MkDocs wants it, and prints the name of each replay that it embeds.
The README becomes the first page, and each source file that a page links to gets a page of its own.
"""
import html
import os
import re
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
BOOK = Path(sys.argv[1])

CODE_OR_LINK = re.compile(r"^```.*?^```|(?<=\]\()(?!\w+:)(?P<path>[^)#\s]+)", re.M | re.S)
REPLAY = re.compile(r"<!-- (closed )?replay (\w+)(#\S*)?: (.*?) -->")
LANGUAGES = {".cpp": "cpp", ".hpp": "cpp", ".cu": "cuda", ".py": "python", ".sh": "bash"}


def write(name, text):
    (BOOK / name).parent.mkdir(parents=True, exist_ok=True)
    (BOOK / name).write_text(text, encoding="utf-8")


def read(path):
    return path.read_text(encoding="utf-8-sig")


def page_for(path):
    """Where a file or folder of the repository is in the book. It makes the page if need be."""
    name = path.relative_to(ROOT).as_posix()
    if path == ROOT / "README.md":
        return "index.md"
    if path.parent == DOCS and path.suffix == ".md" or path.suffix in (".svg", ".png"):
        return path.relative_to(DOCS).as_posix()
    page = "source/" + name.replace("/", "-").replace(".", "_") + ".md"
    if path.is_dir():
        entries = (
            f"- `{entry.name}/`" if entry.is_dir() else f"- [`{entry.name}`](../{page_for(entry)})"
            for entry in sorted(path.iterdir())
            if not entry.name.startswith(".")
        )
        write(page, f"# `{name}`\n\n" + "\n".join(entries) + "\n")
    else:
        write(page, f"# `{name}`\n\n``````{LANGUAGES.get(path.suffix, 'text')}\n{read(path)}\n``````\n")
    return page


def embed(match):
    closed, name, start, caption = match.groups()
    print(name)
    address = html.escape(f"replays/{name}.html{start or ''}")
    return (
        f'<details class="example replay"{"" if closed else " open"}>'
        f"<summary>{html.escape(caption)}</summary>"
        f'<iframe src="{address}" title="Replay: {name}" loading="lazy"></iframe>'
        f'<p><a href="{address}">Open this replay by itself</a></p></details>'
    )


def convert(page):
    def relink(match):
        if not match["path"]:
            return match[0]
        return page_for(Path(os.path.normpath(page.parent / match["path"])))

    write(page_for(page), REPLAY.sub(embed, CODE_OR_LINK.sub(relink, read(page))))


shutil.copytree(DOCS / "figures", BOOK / "figures", ignore=shutil.ignore_patterns("*.py"))
shutil.copy(DOCS / "book" / "book.css", BOOK)
for markdown in (ROOT / "README.md", *sorted(DOCS.glob("*.md"))):
    convert(markdown)
