"""How an exported script calls the textbook."""

from chalkstep.engine.algorithms.q_learning.settings import PATIENCE
from chalkstep.engine.algorithms.shared.grid_world.script import (
    FIRST_VALUES,
    compare_values,
    write_world,
)
from chalkstep.engine.algorithms.shared.grid_world.world import world_of
from chalkstep.engine.algorithms.shared.scripts.loop import training_source
from chalkstep.engine.algorithms.shared.textbook.chance import scramble
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script


def write_script(script: Script, run: Run) -> None:
    stretches, settings = run.stretches(script, "learning_rate", "tolerance"), run.job.settings
    start, q, tries = (
        stretches[0].state,
        f"np.column_stack([{FIRST_VALUES}] * 4)",
        "np.zeros(Q.shape)",
    )
    if start.step:
        q, tries = script.array("q", start.q), script.array("tries", start.tries)
    call = (
        f"train(Q, N, world.move, start, $turns, alpha=$rate, "
        f"gamma={settings.discount!r},\n      epsilon={settings.epsilon!r}, "
        f"max_moves={settings.max_moves}, patience={PATIENCE if settings.decay else 'np.inf'})"
    )
    write_world(script, run)
    script.include(scramble)
    script.add(
        """
        import itertools
        def luck(episode):
            # Chalkstep's random numbers. random.random would learn as well.
            key, turns = scramble(scramble($seed, 0), episode), itertools.count()
            return lambda: (scramble(key, next(turns)) >> 11) / 2**53

        start = $start
        Q = $q
        N = $tries
        $training
        V = Q.max(axis=1)
        """,
        seed=run.job.seed,
        start=world_of(settings).start,
        q=q,
        tries=tries,
        training=training_source(run, stretches, call, "map(luck, $steps)"),
    )
    compare_values(script, run, run.state.q.max(axis=1))
