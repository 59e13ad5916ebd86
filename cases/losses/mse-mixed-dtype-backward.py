# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "mse_loss fails between float64 and float32"
# kind = "bug"
# sources = ["https://github.com/pytorch/pytorch/issues/36553"]
# cause = """The prediction and the target have different types, often because one came from NumPy. Before 2.12 that \
#   is refused: at first by the loss itself, later only by its backward."""
# fix = "Cast the target to the type of the prediction."
# symptoms = ["Found dtype Double but expected Float"]
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = "<1.4"
# status = "error"
# type = "RuntimeError"
# message = "but got scalar type Float for argument #2 'target'"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.4,<1.6"
# status = "error"
# type = "RuntimeError"
# message = "expected dtype Double but got dtype Float"
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.6,<2.12"
# status = "error"
# type = "RuntimeError"
# message = "Found dtype Float but expected Double"
# ///
import torch
import torch.nn.functional as F

prediction = torch.tensor([1.0, 2.0], dtype=torch.float64, requires_grad=True)
target = torch.tensor([0.5, 0.5])
F.mse_loss(prediction, target).backward()
assert prediction.grad.tolist() == [0.5, 1.5], f"the gradient is {prediction.grad.tolist()}"
