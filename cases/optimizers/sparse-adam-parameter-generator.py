# /// script
# dependencies = ["torch"]
#
# [tool.torchmatrix]
# title = "SparseAdam finds no parameters in model.parameters()"
# kind = "regression"
# sources = ["https://github.com/pytorch/pytorch/issues/47594", "https://github.com/dmlc/dgl/issues/2571"]
# cause = "In 1.7 SparseAdam uses up the generator while checking the parameters, and then finds it empty."
# fix = "Pass list(model.parameters())."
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
