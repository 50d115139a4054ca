"""How an exported script calls the textbook."""

from chalkstep.engine.algorithms.shared.scripts.rows import write_data
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script

MOST_POINTS = 5000  # the textbook measures every pair of neighbours


def write_script(script: Script, run: Run) -> None:
    state, settings, points = run.state, run.job.settings, len(run.job.data)
    ranking, count = state.ranking, state.ranking.normal.count
    write_data(script, run)
    scores = f"by_{settings.method}(X, k={count})"
    if settings.method == "centroid":
        scores = "by_centroid(X, mu)"
        script.add("mu = $centroids", centroids=script.array("mu", ranking.normal.centroids))
    elif settings.method == "neighbours" and points > MOST_POINTS:
        script.warn(f"by_neighbours is too slow for {points:,} points, so SciPy takes its place.")
        script.add("from scipy.spatial import KDTree")
        scores = f"KDTree(X).query(X, k=[{count + 1}])[0][:, 0]"
    automatic = f"fence(scores) + {ranking.noise:.2g}  # and a hair for rounding"
    script.add(
        """
        scores = $scores
        threshold = $threshold
        judged = $count  # points so far
        found = anomalies(scores, threshold)[:judged]
        """,
        scores=scores,
        threshold=repr(settings.threshold) if settings.threshold else automatic,
        count=state.step,
    )
    script.compare("threshold", "threshold", state.threshold)
    script.compare("anomalies", "len(found)", min(state.step, state.above))
    highest = ranking.scores[ranking.order[: state.step]]
    script.compare("highest scores", "np.sort(scores)[::-1][:judged]", highest)
