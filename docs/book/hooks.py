"""MkDocs calls these."""
import json
from pathlib import Path


def on_config(config):
    """A page that mkdocs.yml does not list yet still gets into the contents."""
    listed = repr(config["nav"])
    pages = sorted(page.name for page in Path(config["docs_dir"]).glob("*.md"))
    config["nav"] += [page for page in pages if repr(page) not in listed]


def on_post_build(config):
    """The source files would crowd the course out of a search, and give solutions away."""
    path = Path(config["site_dir"], "search/search_index.json")
    index = json.loads(path.read_text(encoding="utf-8"))
    index["docs"] = [entry for entry in index["docs"] if not entry["location"].startswith("source/")]
    path.write_text(json.dumps(index), encoding="utf-8")
