# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "SparseAdam finds no parameters in model.parameters()"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/47594", "https://github.com/dmlc/dgl/issues/2571"]
# cause = "In 1.7 SparseAdam uses up the generator while checking the parameters, and then finds it empty."
# fix = "Pass list(model.parameters())."
# recorded = [
#   "1.0.1", "1.1.0", "1.2.0", "1.3.1", "1.4.0", "1.5.1", "1.6.0", "1.7.1", "1.8.0", "1.9.1", "1.10.2", "1.11.0",
#   "1.12.1", "1.13.1", "2.0.0", "2.1.2", "2.2.2", "2.3.1", "2.4.1", "2.5.1", "2.6.0", "2.7.1", "2.8.0", "2.9.1",
#   "2.10.0", "2.11.0", "2.12.1", "2.13.0", "2.14.1", "2.15.0", "2.16.0",
# ]
#
# [[tool.torchmatrix.expect]]
# torch = ">=1.7,<1.8"
# status = "error"
# type = "ValueError"
# message = "optimizer got an empty parameter list"
# ///
import torch

embedding = torch.nn.Embedding(4, 2, sparse=True)
optimizer = torch.optim.SparseAdam(embedding.parameters())
embedding(torch.tensor([1])).sum().backward()
optimizer.step()
