import json
from pathlib import Path

import jsonschema
import pytest

import made_up
from torchmatrix.results import storage
from torchmatrix.results.schema import schema

PUBLISHED = Path(__file__).parents[2] / "docs" / "results.schema.json"


def test_the_published_schema_is_that_of_the_types():
    advice = "Run: python -m torchmatrix.results.schema > docs/results.schema.json"
    assert json.loads(PUBLISHED.read_text()) == json.loads(schema()), advice


def test_the_schema_accepts_results_and_refuses_an_unknown_status():
    document = json.loads(storage.encode(made_up.results({"a": ".eE?", "b": "-wc."})))
    jsonschema.validate(document, json.loads(schema()))
    document["cells"][0]["status"] = "fine"
    with pytest.raises(jsonschema.ValidationError, match="'fine' is not one of"):
        jsonschema.validate(document, json.loads(schema()))
