"""Public bug reports as plain scripts: one of each kind, held to boundaries that were measured without torchmatrix."""

from pathlib import Path

SCRIPTS = sorted((Path(__file__).parent / "scripts/public").glob("*.py"))


def test_the_changes_are_exactly_those_of_each_script(project):
    arguments = ["--torch", "1.0,1.6,1.13", "--timeout", "3", "--backend", "local", "--json"]
    run = project.run("run", *SCRIPTS, *arguments)
    assert {cell["verdict"] for cell in run.json["cells"]} == {"expected", "unexpected"}
    found = {script.stem: [] for script in SCRIPTS}
    for change in run.json["changes"]:
        if change["kind"] in ("status", "exception") or change["variable"] == "result":
            found[change["case"]].append((change["after"], change["kind"], change["direction"]))
    assert found == {
        "backward-then-pool-backward": [("1.6.0", "status", "regression"), ("1.13.1", "status", "fix")],
        "bce-column-vs-flat-target": [("1.13.1", "status", "regression")],
        "floor-divide-negative": [("1.13.1", "value", "changed")],
        "int-remainder-by-zero": [("1.6.0", "status", "fix")],
        "linear-wrong-width": [],
        "one-minus-comparison": [("1.6.0", "status", "regression")],
        "von-mises-small-concentration": [("1.6.0", "status", "regression")],
    }
    known = {cell["case"]: cell["known"]["case"] for cell in run.json["cells"] if cell["known"]}
    assert known["bce-column-vs-flat-target"] == "losses/bce-column-vs-flat-target"
