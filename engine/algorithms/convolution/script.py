"""How an exported script calls the textbook."""

from chalkstep.engine.algorithms.convolution.training import channels_of
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script


def write_script(script: Script, run: Run) -> None:
    state, settings = run.state, run.job.settings
    run.warn_if_unfinished(script, "Every cell is worked out at once")
    script.add(
        """
        image = $image
        kernel = $kernel
        output = convolve(image, kernel, S=$stride, P=$padding)
        """,
        image=script.array("image", channels_of(state.colours, settings.colour).astype(int)),
        kernel=script.array("kernel", settings.kernel),
        stride=settings.stride,
        padding=settings.padding,
    )
    script.compare("feature map", "output", state.sums, whole=True)
    if settings.pooling != "none":
        script.add(f'pooled = pool(output, {settings.pool_size}, "{settings.pooling}")')
        script.compare("pooled", "pooled", state.pooled, whole=True)
