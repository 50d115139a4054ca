"""Convolution by hand, and the convolutional network."""

import math

from chalkstep.engine.algorithms.cnn.layers import Design
from chalkstep.engine.algorithms.cnn.training import RESIZE, SHIFT, TURN, design_of
from chalkstep.engine.algorithms.convolution.training import POOLS, channels_of
from chalkstep.engine.features.export.scripts import deep
from chalkstep.engine.features.export.scripts.rows import compare_scores, write_rows
from chalkstep.engine.features.export.scripts.run import Run
from chalkstep.engine.features.export.scripts.script import Script

SLIDE = '''
def windows(grid, side, stride):
    """Every square that the window covers, row by row."""
    tops = range(0, grid.shape[-2] - side + 1, stride)
    lefts = range(0, grid.shape[-1] - side + 1, stride)
    return [[grid[..., r : r + side, c : c + side] for c in lefts] for r in tops]

image = $image
kernel = $kernel

# As in a CNN, the kernel is not flipped, and the channels' sums are added.
padded = np.pad(image, [(0, 0), ($padding, $padding), ($padding, $padding)])
places = windows(padded, len(kernel), stride=$stride)
output = np.array([[np.sum(window * kernel) for window in row] for row in places])
'''
POOL = """
places = windows(output, $side, stride=$side)
pooled = np.array([[np.$pool(window) for window in row] for row in places])
"""
AUGMENT = '''
def augmented(images, rng):
    """Turn, resize and shift each image a little."""
    turn, resize, across, down = rng.uniform(-1, 1, (4, len(images)))
    angle, zoom = np.radians($turn) * turn, 1 + $resize * resize
    cos, sin = zoom * np.cos(angle), zoom * np.sin(angle)
    moves = np.array([[cos, -sin, $shift * across], [sin, cos, $shift * down]])
    moves = torch.tensor(moves).permute(2, 0, 1).float().contiguous()
    grid = nn.functional.affine_grid(moves, images.shape, align_corners=False)
    return nn.functional.grid_sample(images, grid, align_corners=False)
'''
DROPOUT = """features = model[:-1]({images})
kept = torch.tensor(rng.random(features.shape, dtype=np.float32) >= {chance!r})  # dropout
loss = nn.CrossEntropyLoss()(model[-1](features * kept / (1 - {chance!r})), target[rows])"""


def convolution(script: Script, run: Run) -> None:
    state, settings = run.state, run.job.settings
    run.warn_if_unfinished(script, "Every cell is worked out at once")
    script.add(
        SLIDE,
        image=script.array("image", channels_of(state.colours, settings.colour).astype(int)),
        kernel=script.array("kernel", settings.kernel),
        padding=settings.padding,
        stride=settings.stride,
    )
    script.compare("feature map", "output", state.sums, whole=True)
    if settings.pooling != "none":
        script.add(POOL, side=settings.pool_size, pool=POOLS[settings.pooling].__name__)
        script.compare("pooled", "pooled", state.pooled, whole=True)


def cnn(script: Script, run: Run) -> None:
    design, settings, images = design_of(run.job), run.job.settings, "x[rows]"
    write_rows(script, run)
    script.add(
        """
        full_ink = np.abs(X).max() or 1

        def as_images(rows):
            return torch.tensor(rows / full_ink).float().reshape(-1, 1, $height, $width)

        x, target = as_images(X), torch.tensor(y)
        """,
        height=design.height,
        width=design.width,
    )
    if settings.augment:
        script.add(AUGMENT, turn=f"{math.degrees(TURN):g}", resize=RESIZE, shift=2 * SHIFT)
        images = "augmented(x[rows], rng)"
    loss = f"loss = nn.CrossEntropyLoss()(model({images}), target[rows])"
    if settings.dropout:
        loss = DROPOUT.format(images=images, chance=settings.dropout)
    deep.train(script, run, deep.sequential(_layers(design)), loss, weights=sum(design.counts))
    script.add(
        """
        @torch.no_grad()
        def scores(rows):
            return torch.cat([model(some) for some in as_images(rows).split(256)])

        def predict(rows):
            return scores(rows).argmax(dim=1).numpy()
        """
    )
    script.compare("loss", "nn.CrossEntropyLoss()(scores(X), target).item()", run.result["loss"])
    compare_scores(script, run)


def _layers(design: Design) -> list[str]:
    lines = []
    for layer, shape in zip(design.layers, design.shapes, strict=False):
        if layer.kind == "conv":
            sizes = f"{shape[0]}, {layer.units}, {layer.size}, padding={layer.size // 2}"
            lines.append(f"nn.Conv2d({sizes}), nn.ReLU()")
        elif layer.kind == "pool":
            lines.append(f"nn.MaxPool2d({layer.size})")
        else:
            if "nn.Flatten()" not in lines:
                lines.append("nn.Flatten()")
            bend = ", nn.ReLU()" if layer.kind == "dense" else ""
            lines.append(f"nn.Linear({layer.inputs(shape)}, {layer.units}){bend}")
    return lines
