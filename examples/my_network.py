"""A torch model as a batched value. Try: blockstep study card --value examples/my_network.py"""

import torch

from blockstep.engine.api import batched, distance, seeded_problem


def features(state, goal):
    """Count the blocks that have the wrong blocks under them, and those of them that are not on the table."""
    wanted = {tower[: height + 1] for tower in goal for height in range(len(tower))}
    wrong = [height for tower in state for height in range(len(tower)) if tower[: height + 1] not in wanted]
    return [float(len(wrong)), float(sum(height > 0 for height in wrong))]


def fitted_model():
    """Fit one linear layer to the true distances of 200 problems. Their seed is not the one that a card uses."""
    problems = [seeded_problem(6, 1234, index) for index in range(200)]
    inputs = torch.tensor([features(problem.start, problem.target) for problem in problems])
    truths = torch.tensor([[float(distance(problem.start, problem.goal))] for problem in problems])
    layer = torch.nn.Linear(2, 1, bias=False)
    layer.weight.data = torch.linalg.solve(inputs.T @ inputs, inputs.T @ truths).T
    return layer


model = fitted_model()


@batched
@torch.no_grad()
def value(states, goals):
    return model(torch.tensor([features(state, goal) for state, goal in zip(states, goals, strict=True)]))
