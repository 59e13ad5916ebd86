"""The JSON Schema of `results.json`. `python -m torchmatrix.results.schema` prints it."""

import json

import msgspec

from torchmatrix.results.model import FORMAT, Results


def schema() -> str:
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"torchmatrix results, format {FORMAT}"}
    return json.dumps(head | msgspec.json.schema(Results), indent=2, ensure_ascii=False)


if __name__ == "__main__":
    print(schema())
