"""The transformer's settings."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from chalkstep.engine.algorithms.shared.settings import AdamRate
from chalkstep.engine.base.settings import Trials, Ui, Unscaled

MOST_WRITTEN = 2000  # tokens


class TransformerSettings(Unscaled):
    """The model's shape, how it is trained, and what it is asked to write."""

    trials: ClassVar = Trials(compared=("learning_rate",))

    prompt: Annotated[
        str,
        Field(max_length=2000, coerce_numbers_to_str=True),
        Ui("Prompt", "The text to continue. Left empty, it is the opening of the data.", "view"),
    ] = ""
    temperature: Annotated[
        float,
        Field(ge=0, le=100),
        Ui("Temperature", "0 takes the likeliest token; more takes more risks.", "view", (0, 2)),
    ] = 0.6
    tokens: Annotated[
        Literal["characters", "words"], Ui("Tokens", "The pieces that the text is cut into.")
    ] = "characters"
    learning_rate: AdamRate = 0.004
    layers: Annotated[
        int,
        Field(ge=1, le=12),
        Ui("Layers", "How many times the tokens attend to each other.", slider=(1, 3), folded=True),
    ] = 2
    heads: Annotated[
        int,
        Field(ge=1, le=16),
        Ui("Heads", "Separate attentions in each layer.", slider=(1, 4), folded=True),
    ] = 2
    context: Annotated[
        int,
        Field(ge=1, le=512),
        Ui("Context", "The most tokens that it reads at once.", slider=(2, 48), folded=True),
    ] = 24
    width: Annotated[
        int,
        Field(ge=2, le=4096),
        Ui("Width", "How many numbers stand for each token.", folded=True),
    ] = 48
    batch_size: Annotated[
        int,
        Field(ge=1, le=64),
        Ui("Batch size", "How many passages share each update.", "live", folded=True),
    ] = 12
    written: Annotated[
        tuple[str, ...],
        Field(max_length=MOST_WRITTEN),
        Ui("Written", "The tokens added after the prompt so far.", "view", hidden=True, made=True),
    ] = ()
