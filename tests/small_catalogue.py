"""A catalogue for the tests of matching, which holds still while the real one grows. Its messages are torch's own."""

import json

from torchmatrix.case.discover import case_from

RECORDED = ["1.0.1", "1.6.0", "1.13.1", "2.1.2", "2.6.0", "2.14.1"]
MASK = "masked_fill_ only supports boolean masks, but got mask with dtype unsigned char"
HIDDEN = "Expected hidden[0] size (1, 4, 5), got [1, 8, 5]"


def source(code, *entries, **header):
    def lines(table):
        return [f"{key} = {json.dumps(value)}" for key, value in table.items()]

    block = ["/// script", "[tool.torchmatrix]", *lines({"recorded": RECORDED} | header)]
    for entry in entries:
        block += ["[[tool.torchmatrix.expect]]", *lines({"status": "error"} | entry)]
    return "".join(f"# {line}\n" for line in [*block, "///"]) + f"import torch\n\n{code}\n"


SOURCES = {
    "masks/uint8": source(
        "torch.ones(2).masked_fill(torch.ones(2).byte(), 0)",
        {"torch": ">=2.1,<2.14", "type": "RuntimeError", "message": "masked_fill_ only supports boolean masks"},
        title="masked_fill refuses a uint8 mask",
        kind="breaking-change",
        sources=["https://example.org/masks"],
        cause="Masks are bool now.",
        fix="Convert the mask with .bool().",
        symptoms=["mask tensor must have dtype bool on this device"],
    ),
    "recurrent/state": source(
        "torch.nn.LSTM(3, 5)(x, state)",
        {"type": "RuntimeError", "message": "Expected hidden[0] size"},
        title="An LSTM is given a state of another size",
        correct="error",
    ),
    "recurrent/packed-state": source(
        "torch.nn.LSTM(3, 5)(pack_padded_sequence(x, lengths), state)",
        {"torch": "<2.1", "type": "RuntimeError", "message": "Expected hidden[0] size"},
        {"torch": ">=2.14", "status": "crash"},
        title="An LSTM is given pack_padded_sequence's result and a state of another size",
    ),
    "optimizers/frozen": source(
        "torch.optim.AdamW(groups, amsgrad=True).step()",
        {"torch": "==1.6.*", "type": "UnboundLocalError", "message": "local variable 'beta1' referenced before"},
        title="AdamW cannot step a frozen group",
        kind="regression",
    ),
    "optimizers/generator": source(
        "torch.optim.SparseAdam(layer.parameters())",
        {"torch": "==1.6.*", "type": "ValueError", "message": "optimizer got an empty parameter list"},
        title="SparseAdam uses up a generator",
        kind="regression",
    ),
    "tensors/hits": source(
        "logits.topk(3)[1].t().view(-1)",
        {"torch": ">=1.13", "type": "RuntimeError", "message": "view size is not compatible with input tensor's size"},
        title="view refuses what topk gives",
    ),
    "tensors/floor": source(
        "assert torch.floor_divide(x, 2) == -4, 'floor division gave another number'",
        {"torch": "<1.13", "status": "wrong", "message": "floor division gave"},
        title="floor_divide truncates",
    ),
    "autograd/empty": source(
        "Custom.apply(x).sum().backward()",
        {"type": "RuntimeError", "message": "got [0] but expected shape compatible with [2, 3]"},
        title="backward returns an empty gradient",
    ),
    "imports/eig": source(
        "torch.eig(x)",
        {"torch": ">=2.1", "type": "AttributeError", "message": "module 'torch' has no attribute 'eig'"},
        title="eig is gone",
    ),
    **{f"silent/case-{number}": source(f"torch.operation{number}(x).sum().backward()") for number in range(30)},
}
CASES = [case_from(text, id_, "case.py") for id_, text in SOURCES.items()]
BY_ID = {case.id: case for case in CASES}


def traceback(error, code="run(batch)", file="/srv/train.py", function="work"):
    return f'Traceback (most recent call last):\n  File "{file}", line 7, in {function}\n    {code}\n{error}\n'
