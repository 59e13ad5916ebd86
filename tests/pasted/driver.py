"""Runs in a release's own interpreter, from 3.7 on: forks for each folder named, and saves what it raises."""

import os
import signal
import sys
import traceback
import types

import torch


def run(folder):
    os.chdir(folder)
    sys.path.insert(0, folder)
    path = os.path.join(folder, "experiment.py")
    driver, module = sys.modules["__main__"], types.ModuleType("__main__")
    module.__file__, module.driver = path, driver
    sys.modules["__main__"] = module
    torch.manual_seed(0)
    signal.alarm(120)
    try:
        with open(path) as script:
            exec(compile(script.read(), path, "exec"), vars(module))
    except Exception as error:
        with open(os.path.join(folder, "traceback.txt"), "w", encoding="utf-8") as file:
            traceback.print_exception(type(error), error, error.__traceback__.tb_next, file=file)


for folder in sys.argv[1:]:
    if not os.fork():
        run(folder)
        os._exit(0)
    os.wait()
