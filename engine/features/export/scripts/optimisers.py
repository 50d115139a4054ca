"""What every torch script has: starting weights, an optimiser, and the update."""

from chalkstep.engine.contract.script import filled

SET_RATE = 'optimizer.param_groups[0]["lr"]'
OPTIMIZERS = {
    "sgd": "torch.optim.SGD(model.parameters(), lr=$rate)",
    "momentum": "torch.optim.SGD(model.parameters(), lr=$rate, momentum=0.9)",
    "rmsprop": "torch.optim.RMSprop(model.parameters(), lr=$rate)",
    "adam": "torch.optim.Adam(model.parameters(), lr=$rate)",
}
# What each one remembers, by torch's names: of the gradients, and of their squares.
MEMORIES = {
    "sgd": ("", ""),
    "momentum": ("momentum_buffer", ""),
    "rmsprop": ("", "square_avg"),
    "adam": ("exp_avg", "exp_avg_sq"),
}
UPDATE = "optimizer.zero_grad()\nloss.backward()\noptimizer.step()"


def start_source(weights: str, cast: str = "") -> str:
    """Give `model` its first weights, from source for a flat array."""
    return (
        "# Chalkstep's starting point: for each layer, its weights and then its biases.\n"
        f"start = {weights}\n"
        f"nn.utils.vector_to_parameters(torch.tensor(start){cast}, model.parameters())"
    )


def optimizer_source(name: str, rate: float) -> str:
    return "optimizer = " + filled(OPTIMIZERS[name], rate=repr(rate))


def memory_source(memory: dict[str, str], updates: str) -> str:
    """Hand the optimiser what it remembered: source for flat arrays, by torch's names."""
    return filled(
        """
        # What the optimiser remembered at that point.
        memory = {}
        $arrays
        sizes = [p.numel() for p in model.parameters()]
        for key, flat in memory.items():
            for p, piece in zip(model.parameters(), torch.tensor(flat).split(sizes)):
                optimizer.state[p][key] = piece.view_as(p).to(p.dtype)
                optimizer.state[p]["step"] = torch.tensor(float($updates))
        """,
        arrays="\n".join(f'memory["{key}"] = {source}' for key, source in memory.items()),
        updates=updates,
    )
