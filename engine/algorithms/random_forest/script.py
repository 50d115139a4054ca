"""How an exported script calls the textbook."""

from chalkstep.engine.algorithms.random_forest.training import by_majority, rules_of
from chalkstep.engine.algorithms.shared.scripts.rows import compare_scores, winner
from chalkstep.engine.algorithms.shared.trees.script import write_tree_rows
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script


def write_script(script: Script, run: Run) -> None:
    rules, classes = rules_of(run.job), run.job.data.task == "classification"
    write_tree_rows(script, run, rules)
    script.add(
        """
        import sys
        def grow(w, draw):
            return grow_tree(X, Y, w, rules, draw=draw)[0]

        roots, W = [], []
        for root, w in plant(X, trees=$trees, m=$tried, grow=grow, seed=$seed, random=scramble):
            roots.append(root)
            W.append(w)
            # Plain Python can take a second for each tree.
            sys.stderr.write(f"tree {len(roots)} of $trees\\r")
        classes, majority = $classes, $majority
        """,
        trees=run.state.step,
        tried=rules.drawn,
        seed=run.job.seed,
        classes=classes,
        majority=by_majority(run.job),
    )
    if (error := run.result["out_of_bag"]) is not None:
        check = "out_of_bag(roots, np.array(W), X, Y, classes, majority)"
        script.compare("out-of-bag error", check, error)
    answers = "predict(roots, $rows, majority)"
    compare_scores(script, run, winner(run, answers) if classes else answers)
