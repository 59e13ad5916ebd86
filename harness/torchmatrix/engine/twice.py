"""One script on one release, for commands that act on the answer at once and so can't wait to confirm it."""

from dataclasses import replace

from torchmatrix.analysis.doubt import controlled, forget, nondeterministic, reconcile
from torchmatrix.case.model import Case
from torchmatrix.config import Settings
from torchmatrix.engine.confirm import control_of
from torchmatrix.engine.lab import Lab
from torchmatrix.engine.measure import measure
from torchmatrix.engine.run import trials_of
from torchmatrix.engine.targets import Target
from torchmatrix.engine.trial import Trial
from torchmatrix.errors import InputError
from torchmatrix.grid import Cell, Column


def only_trial(case: Case, settings: Settings, arguments: tuple[str, ...]) -> Trial:
    if case.runtime != "pytorch":
        raise InputError(f"{case.name} is for Torch7, which has no releases to compare. Use `torchmatrix run`.")
    if len(set(settings.device)) > 1:
        raise InputError("This command follows one device at a time. Give --device once.")
    return trials_of([case], settings, arguments)[0]


def run_twice(lab: Lab, trial: Trial, target: Target) -> tuple[Column, Cell]:
    """In fresh interpreters. The cell is `flaky` if the runs disagree, and holds only values that can be compared."""
    trial = replace(trial, isolation="fresh")
    control = control_of(trial)
    first = measure(lab, {target: [trial]})
    cell = first.cell(target, trial)
    further = [trial, control] if cell.values and not cell.failed else [trial] if cell.tested else []
    second = measure(lab, {target: further})
    if second.interrupted:
        raise KeyboardInterrupt
    if control in further:
        cell = controlled(cell, second.cell(target, control))
    again = second.cell(target, trial)
    return first.column(target), reconcile(forget(cell, nondeterministic(cell, again)), again)
