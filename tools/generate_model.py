"""Writes src/glue/model/glue.json: the input shapes of the operations that Limno serves, from botocore's service model.

Run it as `./dev run python -m tools.generate_model` after adding an operation or upgrading botocore.
"""

import json
import re
from pathlib import Path
from typing import Any

import botocore.session

SOURCES = Path(__file__).parent.parent / "src"

# Where Limno accepts more than Glue does. docs/api.md lists these.
RELAXED: dict[str, dict[str, Any]] = {
    "PredicateString": {"type": "string", "max": 1 << 20},
    "CommentString": {"type": "string", "max": 4000},
    "ConnectionPropertyKey": {"type": "string", "min": 1, "max": 255},
    "ConnectionProperties": {"type": "map", "key": "ConnectionPropertyKey", "value": "PredicateString", "max": 100},
}


def trimmed(shape: dict[str, Any]) -> dict[str, Any]:
    """Keeps what validation uses. Of patterns, that is only which control characters they allow."""
    kept = {name: shape[name] for name in ("type", "min", "max", "enum", "required") if name in shape}
    kept |= {name: shape[name]["shape"] for name in ("member", "key", "value") if name in shape}
    if "members" in shape:
        kept["members"] = {name: member["shape"] for name, member in shape["members"].items()}
    if shape.get("document"):
        return {"type": "document"}
    if (pattern := shape.get("pattern", "")).startswith(r"[\u0020-"):
        kept["controls"] = "".join(
            c for c, spelled in (("\t", r"\t"), ("\r", r"\r"), ("\n", r"\n")) if spelled in pattern
        )
    return kept


def main() -> None:
    model = botocore.session.get_session().get_service_data("glue")
    served = re.findall(r'\{"(\w+)", k(?:Read|Write)', (SOURCES / "api" / "operations.cc").read_text())
    pending = [(name, model["operations"][name]["input"]["shape"]) for name in served if name in model["operations"]]
    shapes: dict[str, dict[str, Any]] = {}
    while pending:
        name, source = pending.pop()
        if name not in shapes:
            shape = shapes[name] = RELAXED.get(source) or trimmed(model["shapes"][source])
            used = [*shape.get("members", {}).values(), *(shape[k] for k in ("member", "key", "value") if k in shape)]
            pending += [(other, other) for other in used]
    lines = (f"{json.dumps(name)}:{json.dumps(shapes[name], separators=(',', ':'))}" for name in sorted(shapes))
    (SOURCES / "glue" / "model" / "glue.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
