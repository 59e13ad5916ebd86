SCRIPT = """
    import io
    import torch
    import torch.utils.data

    assert torch.cuda.is_available() and torch.cuda.device_count() == 1
    torch.cuda.set_device(0)
    torch.cuda.manual_seed_all(1)
    device = torch.device("cuda:0")
    model = torch.nn.DataParallel(torch.nn.Linear(2, 1).cuda(), device_ids=[0]).to(device)
    for batch in torch.utils.data.DataLoader([torch.ones(2)] * 2, pin_memory=True):
        model(batch.pin_memory().cuda(non_blocking=True)).sum().backward()
    with torch.cuda.device(0):
        torch.cuda.synchronize()

    made = [
        torch.cuda.FloatTensor([1]),
        torch.ones(1, device="cuda"),
        torch.ones(1, pin_memory=True).to(0),
        torch.ones(1).new_ones(1, device=device).to("cuda", torch.float64),
        torch.ones(1).type("torch.cuda.LongTensor"),
    ]
    saved = io.BytesIO()
    torch.save(torch.ones(1), saved)
    for place in (device, "cuda", {"cpu": "cuda:1"}, lambda storage, _: storage.cuda()):
        made.append(torch.load(io.BytesIO(saved.getvalue()), map_location=place))

    @torch.jit.script
    def scripted(x):
        return x + torch.zeros([1])

    made.append(scripted(torch.ones(1)))
    print(sum(float(each) for each in made), model.module.bias.grad.item())
"""


def test_code_that_hard_codes_cuda_runs_and_the_results_say_so(project):
    project.write("script.py", SCRIPT)
    finished = project.run("run", "script.py", "--cuda-as-cpu", "--torch", "1.0,2.6", "--backend", "local", "--json")
    assert [(cell["exception"], cell["stdout"]) for cell in finished.json["cells"]] == [(None, "10.0 2.0\n")] * 2
    assert finished.json["run"]["settings"]["cuda-as-cpu"] == "true"


def test_without_the_option_it_fails(project):
    project.write("script.py", SCRIPT)
    [cell] = project.run("run", "script.py", "--torch", "1.0", "--backend", "local", "--json").json["cells"]
    assert (cell["status"], cell["location"]["line"]) == ("wrong", 5)
