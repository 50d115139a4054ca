"""What every torch script has: the starting weights, Adam, and the call that trains."""

from chalkstep.engine.algorithms.shared.deep.training import SHUFFLING, TRAINING
from chalkstep.engine.algorithms.shared.scripts.loop import training_source
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, filled

BATCHES = '''
def batches_of($step):
    """Chalkstep's rows and luck. Any other shuffle would train as well."""
    order = np.random.default_rng([$seed, $shuffling, $step]).permutation(len(x))
    for batch, rows in enumerate(torch.tensor(order).split($size)):
        yield $batch, np.random.default_rng([$seed, $training, $step, batch])
'''
MEMORY = """
# What Adam remembered at that point.
memory = {}
memory["exp_avg"] = $mean
memory["exp_avg_sq"] = $square
counts = [p.numel() for p in model.parameters()]
for key, flat in memory.items():
    for p, piece in zip(model.parameters(), torch.tensor(flat).split(counts)):
        optimizer.state[p][key] = piece.view_as(p).float()
        optimizer.state[p]["step"] = torch.tensor($updates.0)
"""


def write_batches(script: Script, run: Run, batch: str) -> str:
    """Shuffle and cut the rows of `x`. `batch` is source for what is taken of some `rows`."""
    job, step = run.job, run.step_name
    streams = {"seed": job.seed, "shuffling": SHUFFLING, "training": TRAINING}
    script.add(BATCHES, step=step, size=job.settings.batch_size, batch=batch, **streams)
    return f"(batch for {step} in $steps for batch in batches_of({step}))"


def write_training(
    script: Script, run: Run, model: str, batches: str, options: str = "", count: int | None = None
) -> None:
    """Source for the `model`, its `batches` and the `options` of the textbook's `train`.

    The model may be only the first `count` of the run's weights.
    """
    stretches = run.stretches(script, "learning_rate")
    start, rates = stretches[0].state, [each.job.settings.learning_rate for each in stretches]
    script.warn(
        "This takes the same steps from the same weights, but in single precision, where the "
        "order of a sum changes its last digits. Over a long run the numbers drift apart a little."
    )
    call, memory = f"losses = train(model, optimizer, $turns{options})", ""
    if len(set(rates)) > 1:
        call = f'optimizer.param_groups[0]["lr"] = $rate\n{call}'
    if start.updates:
        kept = {key: script.array(key, getattr(start, key)[:count]) for key in ("mean", "square")}
        memory = filled(MEMORY, updates=start.updates, **kept)
    script.add(
        """
        torch.set_num_threads(1)
        model = $model
        # Chalkstep's starting point: for each layer, its weights and then its biases.
        start = $start
        nn.utils.vector_to_parameters(torch.tensor(start).float(), model.parameters())

        optimizer = torch.optim.Adam(model.parameters(), lr=$rate)
        $memory
        $training
        """,
        model=model,
        start=script.array("start", start.weights[:count]),
        rate=repr(rates[0]),
        memory=memory,
        training=training_source(run, stretches, call, batches),
    )
    if run.state.before is not None:
        script.compare("loss of the last batch", "losses[-1]", run.state.loss)
