"""How an exported script calls the textbook."""

from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, literal


def write_script(script: Script, run: Run) -> None:
    head, settings = run.state, run.job.settings
    run.warn_if_unfinished(script, "Every token attends at once")
    script.add(
        """
        TOKENS = $tokens
        Q = $queries
        K = $keys
        V = $values
        *_, weights, outputs = attention(Q, K, V, scale=$scale, causal=$causal)
        """,
        tokens=literal(head.words),
        scale=settings.scale,
        causal=settings.causal,
        **{name: script.array(name, getattr(head, name)) for name in ("queries", "keys", "values")},
    )
    script.compare("weights", "weights", head.weights, whole=True)
    script.compare("outputs", "outputs", head.outputs, whole=True)
