"""Record the paths that PyTorch's optimizers take. Needs torch, which the project does not.

Run it as: python tests/pytorch/make_paths.py
"""

import json
from pathlib import Path

FUNCTIONS = {
    "quadratic": lambda p: 3 * (p[0] - 1) ** 2 + p[0] * p[1] + 0.5 * (p[1] + 2) ** 2,
    "rosenbrock": lambda p: (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2,
}
START, RATE, STEPS = (-1.2, 1.0), 0.001, 200
PATHS = Path(__file__).with_name("paths.json")

if __name__ == "__main__":
    import torch

    optimizers = {
        "Plain": lambda p: torch.optim.SGD([p], RATE),
        "Momentum": lambda p: torch.optim.SGD([p], RATE, momentum=0.9),
        "RMSProp": lambda p: torch.optim.RMSprop([p], RATE),
        "Adam": lambda p: torch.optim.Adam([p], RATE),
    }
    paths = {"torch": torch.__version__}
    for function_name, function in FUNCTIONS.items():
        for name, make in optimizers.items():
            point = torch.tensor(START, dtype=torch.float64, requires_grad=True)
            optimizer, path = make(point), [point.tolist()]
            for _ in range(STEPS):
                optimizer.zero_grad()
                function(point).backward()
                optimizer.step()
                path.append(point.tolist())
            paths[f"{name} on {function_name}"] = path
    PATHS.write_text(json.dumps(paths) + "\n")
