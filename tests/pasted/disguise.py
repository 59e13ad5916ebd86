"""Turning a case into a small project that fails in the same way, and shares no name or file with it."""

import ast
import zlib

ENGINE = """\
class StageFailed(Exception):
    pass


class Pipeline:
    def __init__(self, stage):
        self.stage, self.finished = stage, {}

    def launch(self):
        return self.advance(0)

    def advance(self, number):
        return self.stage()

    def launch_wrapped(self):
        try:
            return self.advance(0)
        except Exception as problem:
            raise StageFailed("stage 0 did not finish") from problem

    def launch_uncached(self):
        try:
            return self.finished["stage-0"]
        except KeyError:
            return self.advance(0)
"""
_LAUNCHES = ("launch", "launch_wrapped", "launch_uncached")


def project(source):
    """The text of `experiment.py`, which runs the source's statements in a function, through ENGINE."""
    tree = ast.parse(source)
    names = _rename(tree)
    stage = ast.parse("def experiment(): pass")
    stage.body[0].body = [ast.Global(names), *tree.body] if names else tree.body
    launch = _LAUNCHES[zlib.crc32(ast.unparse(tree).encode()) % len(_LAUNCHES)]
    return f"from orchestra import Pipeline\n\n{ast.unparse(stage)}\n\nPipeline(experiment).{launch}()\n"


def _rename(tree):
    """Give every variable, function and class another name. Returns all that the script binds."""
    nodes = list(ast.walk(tree))
    definitions = [node for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    bound |= {node.name for node in definitions}
    imported = {(node.asname or node.name).partition(".")[0] for node in nodes if isinstance(node, ast.alias)}
    members = {
        target.id
        for node in nodes
        if isinstance(node, ast.ClassDef)
        for statement in node.body
        if isinstance(statement, ast.Assign | ast.AnnAssign)
        for target in ast.walk(statement)
        if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store)
    }
    fixed = imported | members | {node.arg for node in nodes if isinstance(node, ast.arg)}
    new = {name: f"{'Part' if name[0].isupper() else 'v'}{i}" for i, name in enumerate(sorted(bound - fixed))}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)
        elif isinstance(node, ast.Global):
            node.names = [new.get(name, name) for name in node.names]
    for node in definitions:
        node.name = new.get(node.name, node.name)
    return sorted({new.get(name, name) for name in bound} | imported)
