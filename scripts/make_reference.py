"""The preset reference and the JSON Schema, both from the schema classes."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from mazeart.book.schema import Book
from mazeart.preset.json_schema import json_schema

DOCS = Path(__file__).parent.parent / "docs"
_PLAIN = {"boolean": "true or false", "string": "text", "array": "list", "object": "table"}


def _values(setting: dict[str, Any]) -> str:
    def describe(option: dict[str, Any]) -> str:
        if "enum" in option:
            return ", ".join(f"`{name}`" for name in option["enum"] if "color" not in name and name != "center")
        if "$ref" in option:
            return option["$ref"].rsplit("/")[-1].lower()
        if option["type"] in ("integer", "number"):
            bounded = option.get("maximum", 1e9) < 1e9
            return f"{option['minimum']:,} to {option['maximum']:,}" if bounded else "number"
        return _PLAIN[option["type"]]

    return setting.get("format") or "; or ".join(
        describe(o) for o in setting.get("anyOf", [setting]) if o.get("type") != "null"
    )


def _table(heading: str, section: dict[str, Any]) -> Iterator[str]:
    yield from (
        heading,
        "",
        section["description"],
        "",
        "| Setting | Values | Default | Meaning |",
        "|---|---|---|---|",
    )
    for name, setting in section["properties"].items():
        if "description" in setting and "color" not in name:
            default = "" if setting.get("default") is None else f"`{json.dumps(setting['default'])}`"
            yield f"| `{name}` | {_values(setting)} | {default} | {setting['description']} |"
    yield ""


def reference() -> str:
    schema, book = json_schema(), msgspec.json.schema(Book)["$defs"]
    lines = [
        "# Reference",
        "",
        "Made from the schema by `make docs`. A setting with no default is automatic, or off.",
        "",
    ]
    lines += _table("## Presets", schema)
    for name in (
        "Page",
        "Caption",
        "Truchet",
        "Maze",
        "Sudoku",
        "Inset",
        "Reveal",
        "Edit",
        "Picture",
        "Style",
        "Solution",
        "Motion",
        "Print",
        "Plot",
    ):
        lines += _table(f"### [{name.lower()}]", schema["$defs"][name])
    lines += _table("### [labels] of a playable page", schema["$defs"]["PlayLabels"])
    lines += _table("### Gradients", schema["$defs"]["Gradient"])
    for heading, name in (
        ("## Books", "Book"),
        ("### [page]", "BookPage"),
        ("### [labels]", "Labels"),
        ("### [[text]]", "Text"),
        ("### [[section]]", "Chapter"),
        ("### [answers]", "Answers"),
    ):
        lines += _table(heading, book[name])
    return "\n".join(lines)


def generated_pages() -> dict[Path, str]:
    return {DOCS / "reference.md": reference(), DOCS / "preset.schema.json": json.dumps(json_schema(), indent=2) + "\n"}
