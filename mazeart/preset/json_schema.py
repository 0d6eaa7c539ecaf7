"""The settings as a JSON Schema, for editors. It takes American spellings too, as presets do."""

from typing import Any

import msgspec

from mazeart.preset.schema import SUBJECTS, Settings


def json_schema() -> dict[str, Any]:
    sections = msgspec.json.schema(Settings)["$defs"]
    for section in sections.values():
        properties = section["properties"]
        for about in properties.values():
            # Versions of msgspec differ in where they put null.
            about.get("anyOf", []).sort(key=lambda option: option.get("type") == "null")
            for option in about.get("anyOf", [about]):
                if "enum" in option:
                    option["enum"] = list(dict.fromkeys([*option["enum"], *map(_american, option["enum"])]))
        properties |= {key.replace("colour", "color"): about for key, about in properties.items()}
    root = sections.pop("Settings")
    root["oneOf"] = [{"required": [subject]} for subject in SUBJECTS]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": sections}


def _american(name: str) -> str:
    return name.replace("colour", "color").replace("centre", "center")
