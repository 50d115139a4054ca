"""How an exported script calls the textbook."""

from chalkstep.engine.algorithms.cnn.layers import Layer, Shape
from chalkstep.engine.algorithms.cnn.training import design_of
from chalkstep.engine.algorithms.shared.deep.script import write_batches, write_training
from chalkstep.engine.algorithms.shared.scripts.rows import compare_scores, write_rows
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, filled

IMAGES = """
full_ink = np.abs(X).max() or 1

def as_images(rows):
    return torch.tensor(rows / full_ink).float().reshape(-1, 1, $height, $width)

x, target = as_images(X), torch.tensor(y)
"""
PREDICT = """
@torch.no_grad()
def scores(rows):
    return torch.cat([model(some)[-1] for some in as_images(rows).split(256)])

def predict(rows):
    return scores(rows).argmax(dim=1).numpy()
"""


def write_script(script: Script, run: Run) -> None:
    design, settings = design_of(run.job), run.job.settings
    write_rows(script, run)
    script.add(IMAGES, height=design.height, width=design.width)
    layers = ",\n".join(map(_source, design.layers, design.shapes))
    write_training(
        script,
        run,
        filled("CNN([\n    $layers,\n])", layers=layers),
        write_batches(script, run, "x[rows], target[rows]"),
        f", augment={settings.augment}, dropout={settings.dropout!r}",
        sum(design.counts),
    )
    script.add(PREDICT)
    script.compare("loss", "nn.CrossEntropyLoss()(scores(X), target).item()", run.result["loss"])
    compare_scores(script, run)


def _source(layer: Layer, shape: Shape) -> str:
    if layer.kind == "conv":
        return f"convolution({shape[0]}, {layer.units}, {layer.size})"
    if layer.kind == "pool":
        return f"nn.MaxPool2d({layer.size})"
    return f"nn.Linear({layer.inputs(shape)}, {layer.units})"
