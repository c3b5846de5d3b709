"""A graph with other values in place of its inputs: a change of variables, made on paper."""

import operator

from mcmc_core.expressions.graph import Value, apply, matmul
from mcmc_core.expressions.tree import walk

# These simplify, so that a 0 or a 1 that is put in leaves nothing to compute.
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def substituted(root: Value, replaced: dict[Value, Value]) -> Value:
    """`replaced` gains every part of the graph, so that later calls share what they have in common."""
    for node in walk(root):
        if node not in replaced:
            replaced[node] = _rebuilt(node, tuple(replaced[arg] for arg in node.args))
    return replaced[root]


def _rebuilt(node: Value, args: tuple[Value, ...]) -> Value:
    if args == node.args:
        return node
    if node.op in _ARITHMETIC and any(arg.number in (0, 1) for arg in args):
        result: Value = _ARITHMETIC[node.op](*args)
        return result
    if node.op == "matmul":  # whose operand may now be one number that stands for all
        return matmul(args[0], args[1].array)
    return apply(node.op, *args) if all(arg.known for arg in args) else Value(node.op, args, node.width)
