"""Print the OpenAPI schema, from which `npm run types` generates the JavaScript types.

The schema is made stricter in two ways, to describe what is really sent. Responses include every
field, even one that has a default. Requests leave an optional field out instead of sending null.
"""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reshelf.api.app import create_app
from reshelf.app.service import Service


def models_used_by(part: object, models: dict[str, Any], found: set[str]) -> set[str]:
    for name in set(re.findall(r"#/components/schemas/([\w-]+)", json.dumps(part))) - found:
        found.add(name)
        models_used_by(models[name], models, found)
    return found


def main() -> None:
    with TemporaryDirectory() as home, Service.open(Path(home)) as service:
        schema = create_app(service).openapi()
    models = schema["components"]["schemas"]
    bodies = [
        call.get("requestBody") for path in schema["paths"].values() for call in path.values()
    ]
    in_requests = models_used_by(bodies, models, set())
    for name, model in models.items():
        for key, field in model.get("properties", {}).items():
            if key in model.setdefault("required", []):
                continue
            if name not in in_requests:
                model["required"].append(key)
            elif "anyOf" in field:
                field["anyOf"] = [kind for kind in field["anyOf"] if kind != {"type": "null"}]
    print(json.dumps(schema))


if __name__ == "__main__":
    main()
