# /// script
# dependencies = ["torch>=1.2", "numpy"]
# requires-python = ">=3.7"
#
# [tool.torchmatrix]
# title = "A header with every key"
# kind = "misuse"
# sources = ["https://example.com/thread"]
# cause = "A cause."
# fix = "A fix."
# symptoms = ["another wording"]
# correct = "error"
# aliases = ["old/name"]
# runtime = "pytorch"
# devices = ["cpu", "cuda"]
# timeout = 5
# threads = 1
# files = ["lock.toml"]
# isolation = "fresh"
# recorded = ["1.6.0", "2.5.1", "2.5.1/cuda"]
#
# [[tool.torchmatrix.expect]]
# torch = "<2"
# status = ["crash", "wrong"]
#
# [[tool.torchmatrix.expect]]
# torch = ">=2"
# device = "cuda"
# python = ">=3.10"
# build = "cu118"
# status = "error"
# type = "RuntimeError"
# message = "a fragment"
# ///
