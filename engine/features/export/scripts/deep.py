"""The training loop of the deep models, and the autoencoder."""

from itertools import pairwise

from chalkstep.engine.algorithms.autoencoder.training import hourglass_of
from chalkstep.engine.algorithms.shared.deep.training import SHUFFLING, TRAINING
from chalkstep.engine.features.export.scripts import optimisers
from chalkstep.engine.features.export.scripts.rows import write_data, write_rows
from chalkstep.engine.features.export.scripts.run import Loop, Run
from chalkstep.engine.features.export.scripts.script import Script, filled


def train(script: Script, run: Run, model: str, loss: str, *, weights: int | None = None) -> None:
    """`model` is source for the module, and `loss` is lines that work out a batch's loss.

    They can use `rows` and `rng`. The model may be only the first so many of the run's `weights`.
    """
    stops, job, step = run.stretches(script, "learning_rate"), run.job, run.step_name
    start, rates = stops[0].state, [stop.job.settings.learning_rate for stop in stops]
    loop = Loop.over(run, stops, rates, set_rate=optimisers.SET_RATE)
    script.warn(
        "This takes the same steps from the same weights, but in single precision, where the "
        "order of a sum changes its last digits. Over a long run the numbers drift apart a little."
    )
    memory = ""
    if start.updates:
        kept = zip(optimisers.MEMORIES["adam"], (start.mean, start.square), strict=True)
        arrays = {key: script.array(key, flat[:weights]) for key, flat in kept}
        memory = optimisers.memory_source(arrays, str(start.updates))
    body, rows, random = f"{loss}\n{optimisers.UPDATE}", "", "rng" in loss
    if len(job.data):
        order = f"np.random.default_rng([{job.seed}, {SHUFFLING}, {step}]).permutation(len(x))"
        script.add(f"def shuffled({step}):\n    return torch.tensor($order)", order=order)
        rows = f"shuffled({step}).split({job.settings.batch_size})"
    if random:
        part = "batch" if rows else "0"
        body = f"rng = np.random.default_rng([{job.seed}, {TRAINING}, {step}, {part}])\n{body}"
    script.add(
        """
        import torch
        from torch import nn
        torch.set_num_threads(1)
        model = $model
        $start

        $optimizer
        $memory
        $loop
        """,
        model=model,
        start=optimisers.start_source(script.array("start", start.weights[:weights]), ".float()"),
        optimizer=optimisers.optimizer_source("adam", loop.first_rate),
        memory=memory,
        loop=loop.source(body, "rows", rows, counted=random),
    )
    if run.state.before is not None:
        script.compare("loss of the last batch", "loss.item()", run.state.loss)


def sequential(lines: list[str]) -> str:
    return filled("nn.Sequential(\n    $layers,\n)", layers=",\n".join(lines))


def autoencoder(script: Script, run: Run) -> None:
    shape, noise, result = hourglass_of(run.job), run.job.settings.noise, run.result
    if shape.pixels:
        write_rows(script, run)
        script.add("x = torch.tensor(X / np.abs(X).max()).float()  # pixels from 0 to 1")
    else:
        write_data(script, run)
        script.add(
            """
            centred = X - X.mean(axis=0)
            x = torch.tensor(centred / np.sqrt(np.mean(centred**2))).float()
            """
        )

    def half(sizes: tuple[int, ...], end: str = "") -> str:
        *hidden, last = (f"nn.Linear{pair}" for pair in pairwise(sizes))
        return sequential([*(f"{layer}, nn.Tanh()" for layer in hidden), last + end])

    halves = [
        half(shape.sizes),
        half(shape.sizes[::-1], ", nn.Sigmoid()" if shape.pixels else ""),
    ]
    loss = "loss = nn.MSELoss()(model(x[rows]), x[rows])"
    if noise:
        loss = (
            "noise = torch.tensor(rng.standard_normal(x[rows].shape, dtype=np.float32))\n"
            f"loss = nn.MSELoss()(model(x[rows] + {noise!r} * noise), x[rows])"
        )
    train(script, run, sequential(halves), loss)
    script.add("encoder, decoder = model\ncodes = encoder(x).detach()")
    script.compare("loss", "nn.MSELoss()(decoder(codes), x).item()", result["loss"])
    script.compare("code of the first row", "codes[0].numpy()", result["codes"][0])
