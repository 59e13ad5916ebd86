# /// script
# dependencies = ["torch>=1.6"]
# ///
import torch

student = torch.zeros(1, 2, requires_grad=True)
teacher = torch.tensor([[0.0, -200.0]], requires_grad=True)
target = teacher.log_softmax(1)
torch.nn.functional.kl_div(student.log_softmax(1), target, reduction="sum", log_target=True).backward()
assert torch.isfinite(teacher.grad).all(), "kl_div gave its target the gradient %s" % teacher.grad.tolist()
