"""How an exported script calls the textbook."""

from chalkstep.engine.algorithms.shared.scripts.rows import write_data
from chalkstep.engine.algorithms.tsne.settings import CHECK_EVERY, EARLY
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script

MOST_POINTS = 2000  # the textbook holds several tables of every pair
TEXTBOOK = """
P = similarities(X, perplexity=$perplexity)
Y = t_sne(P, start, exaggeration=$early, iterations=$count)
divergence = loss(P, Y)
"""
LIBRARY = """
from sklearn.manifold import TSNE
model = TSNE(perplexity=$perplexity, early_exaggeration=$early, init=start, max_iter=$count)
Y = model.fit_transform($rows)
divergence = model.kl_divergence_
"""


def write_script(script: Script, run: Run) -> None:
    state, data = run.state, run.job.data
    call, count = TEXTBOOK, state.step
    script.warn(
        "t-SNE magnifies the smallest difference in rounding. So after some tens of iterations "
        "this map has much the same groups and loss as Chalkstep's, but not the same numbers."
    )
    if len(data) > MOST_POINTS:
        call, count = LIBRARY, max(count, EARLY + CHECK_EVERY)
        script.warn(
            f"t_sne is too slow for {len(data):,} points, so scikit-learn takes its place. It sets "
            f"its own learning rate, approximates the push, and runs up to {count:,} iterations."
        )
    write_data(script, run)
    script.add(
        "start = np.random.default_rng($seed).normal(0, 0.01, (len(X), 2))" + call,
        seed=run.job.seed,
        perplexity=repr(state.alike.perplexity),
        early=repr(run.job.settings.exaggeration),
        count=count,
        rows="X" if data.x.shape[1] > 1 else "np.hstack([X, 0 * X])",
    )
    script.compare("loss", "divergence", run.result["loss"])
