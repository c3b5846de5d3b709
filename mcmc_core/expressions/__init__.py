"""The engine under formulas and typed models.

tree                       what either parser makes
functions, distributions   the tables of what may be typed
graph, kernels             a tree's arithmetic, recorded, and the numpy call for each step
gradient -> program        the graph of a derivative, and any graph as a list of numpy calls
"""
