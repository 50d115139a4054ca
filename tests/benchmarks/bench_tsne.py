"""t-SNE on the digits, against scikit-learn."""

from time import perf_counter

from sklearn.manifold import TSNE, trustworthiness

from chalkstep.engine.data.catalogue import load_data
from tests.support import run

ITERATIONS = 1000  # scikit-learn's default; left alone, ours settles sooner


def measure() -> list[dict]:
    digits = load_data("digits")
    run("t-sne", digits, steps=1)  # loads the kernels
    began = perf_counter()
    ours = run("t-sne", digits, steps=ITERATIONS, tolerance=0).moment()
    between, pixels = perf_counter(), ours.job.data.x
    theirs = TSNE(max_iter=ITERATIONS, random_state=0).fit_transform(pixels)
    ended = perf_counter()
    trust = [trustworthiness(pixels, xy) for xy in (ours.state.xy, theirs)]
    return [
        {
            "work": f"t-SNE on digits, {ITERATIONS:,} iterations",
            "ours_ms": 1000 * (between - began),
            "peer": "scikit-learn, all cores",
            "peer_ms": 1000 * (ended - between),
            "target": "2×",
            "note": f"trustworthiness {trust[0]:.4f}, against {trust[1]:.4f}",
        }
    ]
