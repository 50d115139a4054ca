"""The settings of attention by hand."""

from typing import Annotated

from pydantic import Field

from chalkstep.engine.base.settings import Ui, Unscaled

REACH = 3.0  # of each number, either side of 0
MOST_TOKENS = 6
VECTORS = {"queries": "query_vectors", "keys": "key_vectors", "values": "value_vectors"}

Number = Annotated[float, Field(ge=-REACH, le=REACH)]
Vectors = Annotated[tuple[tuple[Number, Number], ...], Field(min_length=1, max_length=MOST_TOKENS)]


class AttentionSettings(Unscaled):
    """The sentence takes as many of the vectors as it has words."""

    sentence: Annotated[
        str,
        Field(max_length=200, coerce_numbers_to_str=True),
        Ui("Sentence", f"Up to {MOST_TOKENS} words, which are the tokens."),
    ] = "the cat licks itself"
    scale: Annotated[
        bool, Ui("Scale by √d", "Keeps long vectors from giving one token all the weight.")
    ] = True
    causal: Annotated[
        bool, Ui("Causal mask", "Hides later tokens, as a model that predicts them must.")
    ] = True
    query_vectors: Annotated[Vectors, Ui("Queries", "What each token looks for.", hidden=True)] = (
        (-2.0, -1.0),
        (-1.0, 2.0),
        (2.0, -0.5),
        (1.0, 2.0),
        (-0.5, -2.5),
        (2.5, -2.0),
    )
    key_vectors: Annotated[Vectors, Ui("Keys", "What each token is found by.", hidden=True)] = (
        (-1.5, 0.5),
        (2.0, 1.0),
        (0.5, -1.5),
        (0.0, 1.0),
        (-2.0, -2.0),
        (-2.5, 1.5),
    )
    value_vectors: Annotated[Vectors, Ui("Values", "What each token hands over.", hidden=True)] = (
        (-2.0, 1.0),
        (2.0, 2.0),
        (1.5, -2.0),
        (-1.5, -1.5),
        (0.0, 2.5),
        (2.5, 0.0),
    )
