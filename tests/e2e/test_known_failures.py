SCRIPT = """
    import torch

    def total(losses):
        return torch.cat(losses).sum()

    total([torch.tensor(1.0), torch.tensor(2.0)])
"""


def test_a_script_that_fails_in_a_known_way_is_pointed_to_the_case_and_another_is_not(project):
    project.write("known.py", SCRIPT)
    project.write("other.py", "import torch\ntorch.cat([torch.ones(2, 3), torch.ones(2, 4)])")
    cells = project.run("run", "known.py", "other.py", "--torch", "1.6", "--backend", "local", "--json").cells()
    assert cells["known"]["known"]["case"] == "porting-2017/cat-zero-dim"
    assert "stack" in cells["known"]["known"]["fix"]
    assert (cells["other"]["status"], cells["other"]["known"]) == ("error", None)
