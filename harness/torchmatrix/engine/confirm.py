"""Repeating what is new before it is reported, so that a flaky script does not read as a change between releases."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from torchmatrix.analysis.doubt import doubtful, reconcile
from torchmatrix.engine.lab import Lab
from torchmatrix.engine.measure import Measurement, measure
from torchmatrix.engine.targets import Target
from torchmatrix.engine.trial import Trial
from torchmatrix.grid import Cell


def confirm(lab: Lab, first: Measurement, trials: Sequence[Trial]) -> list[Cell]:
    """All the cells of a measurement that ran `trials` on each of its targets, the doubtful ones run again fresh."""
    targets = sorted(first.trials, key=lambda target: first.column(target).order)
    cells = {(target, trial): first.cell(target, trial) for target in targets for trial in trials}
    by_name = {first.column(target).name: target for target in targets}
    repeats: dict[Target, dict[Trial, Trial]] = defaultdict(dict)
    for trial in trials if not first.interrupted else ():
        series = [cells[target, trial] for target in targets]
        for cell in doubtful(series, recorded=trial.case.header is not None):
            repeats[by_name[cell.environment]][trial] = replace(trial, isolation="fresh")
    second = measure(lab, {target: list(again.values()) for target, again in repeats.items()})
    for target, again in repeats.items():
        for trial, repeat in again.items():
            cells[target, trial] = reconcile(cells[target, trial], second.cell(target, repeat))
    return list(cells.values())
