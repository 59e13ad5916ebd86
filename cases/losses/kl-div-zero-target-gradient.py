# /// script
# dependencies = ["torch>=1.1"]
#
# [tool.torchmatrix]
# title = "kl_div gives NaN gradients to a target that holds a zero"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/89558"]
# cause = """From 1.13 kl_div is computed with xlogy, whose gradient is NaN at a target of zero. The loss stays \
#   finite, but whatever produced the target gets NaN gradients."""
# fix = "Pass the target as log-probabilities, with log_target=True. Detach it instead if it should not be trained."
# recorded = [
#   "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0", "1.12.1",
#   "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1", "2.10.0",
#   "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.13"
# status = "wrong"
# message = "kl_div gave its target the gradient"
# ///
import torch

student = torch.zeros(1, 2, requires_grad=True)
teacher = torch.tensor([[0.0, -200.0]], requires_grad=True)
target = teacher.softmax(1)  # the second probability underflows to zero
torch.nn.functional.kl_div(student.log_softmax(1), target, reduction="sum").backward()
assert torch.isfinite(teacher.grad).all(), "kl_div gave its target the gradient %s" % teacher.grad.tolist()
