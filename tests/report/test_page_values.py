from made_up import RELEASES, cell, loss, results
from torchmatrix.report.page.values import value_differences


def differences(*losses):
    cells = [
        cell("train", torch, values=loss(number)) if number else cell("train", torch, "e")
        for torch, number in zip(RELEASES, losses, strict=False)
    ]
    return value_differences(results({}, cells=cells))


def test_a_change_is_seen_across_a_release_on_which_the_script_failed():
    assert differences(0.5, None, 0.7) == {"train cpu 1.6.0-cpu 2.1.2-cpu": [("loss: 0.5", "loss: 0.7")]}


def test_rounding_that_adds_up_over_releases_is_no_change():
    assert differences(1.0, 1.0021)
    assert not differences(1.0, 1.0007, 1.0014, 1.0021)
