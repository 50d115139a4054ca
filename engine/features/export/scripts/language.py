"""Attention by hand, and the transformer."""

import numpy as np

from chalkstep.engine.algorithms.transformer.corpus import corpus_of
from chalkstep.engine.algorithms.transformer.training import AT_ONCE, losses, shape_of
from chalkstep.engine.algorithms.transformer.writing import (
    COLDEST,
    SAMPLING,
    continued,
    text_so_far,
)
from chalkstep.engine.features.export.scripts import deep
from chalkstep.engine.features.export.scripts.run import Run
from chalkstep.engine.features.export.scripts.script import Script, filled, literal

WRITTEN = 60  # tokens of the sample

ATTENTION = """
TOKENS = $tokens
queries = $queries
keys = $keys
values = $values

scores = queries @ keys.T$scale
$mask
weights = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
outputs = weights @ values
"""
MASK = "scores[np.triu_indices(len(TOKENS), 1)] = -np.inf  # no token sees a later one"

GPT = '''
WIDTH, HEADS, CONTEXT = $width, $heads, $context

class Embed(nn.Module):
    """A vector for each kind of token, plus one for each place."""

    def __init__(self):
        super().__init__()
        self.tokens = nn.Parameter(0.3 * torch.randn(len(VOCABULARY), WIDTH))
        self.places = nn.Parameter(0.3 * torch.randn(CONTEXT, WIDTH))

    def forward(self, tokens):
        return self.tokens[tokens] + self.places[: tokens.shape[1]]

class Block(nn.Module):
    """Tokens gather from those before them; then each goes through a dense network."""

    def __init__(self):
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.dense = nn.Sequential(
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(),
            nn.Linear(2 * WIDTH, WIDTH),
        )

    def forward(self, x):
        q, k, v = self.project(x).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        mixed = nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        x = x + self.merge(mixed.transpose(1, 2).flatten(2))
        return x + self.dense(x)

def loss_on(text, starts, length):
    """The surprise at each token of some passages, given the tokens before it."""
    tokens = torch.tensor(text[starts[:, None] + np.arange(length + 1)])
    scores = model(tokens[:, :-1])
    return nn.CrossEntropyLoss()(scores.flatten(0, 1), tokens[:, 1:].flatten())
'''
AFTERWARDS = '''
def loss_across(text):
    """On about $scored tokens, in passages spread evenly."""
    length = min(CONTEXT, len(text) - 1)
    room = (len(text) - 1) // length
    count = min(room, max(1, $scored // length))
    return loss_on(text, np.arange(count) * room // count * length, length).item()

written = $prompt
for _ in range($count):
    scores = model(torch.tensor([written[-CONTEXT:]]))[0, -1].detach().double()
    $choice
sample = "$space".join(VOCABULARY[token] for token in written)
'''
SAMPLE = """
chances, order = (scores / $temperature).softmax(dim=0).sort(descending=True)
lot = np.random.default_rng([$seed, $stream, len(written)]).random()
written.append(order[(chances.cumsum(dim=0) < lot).sum()].item())
"""


def attention(script: Script, run: Run) -> None:
    head, settings = run.state, run.job.settings
    run.warn_if_unfinished(script, "Every token attends at once")
    script.add(
        ATTENTION,
        tokens=literal(head.words),
        scale=" / np.sqrt(keys.shape[1])" if settings.scale else "",
        mask=MASK * settings.causal,
        **{name: script.array(name, getattr(head, name)) for name in ("queries", "keys", "values")},
    )
    script.compare("weights", "weights", head.weights, whole=True)
    script.compare("outputs", "outputs", head.outputs, whole=True)


def transformer(script: Script, run: Run) -> None:
    job, weights = run.job, run.state.weights
    corpus, shape, settings = corpus_of(job), shape_of(job), job.settings
    script.add(
        """
        # The text, as places in its vocabulary. Its last tenth is held out.
        SOURCE = $name
        VOCABULARY = $vocabulary
        text = $text
        train, held_out = text[:$end], text[$end:]
        """,
        name=literal(job.dataset.name),
        vocabulary=literal(corpus.vocabulary),
        text=script.array("text", np.append(corpus.train, corpus.held)),
        end=len(corpus.train),
    )
    script.add(GPT, width=shape.width, heads=shape.heads, context=shape.context)
    layers = [
        "Embed()",
        f"*[Block() for _ in range({shape.layers})]",
        "nn.LayerNorm(WIDTH), nn.Linear(WIDTH, len(VOCABULARY))",
    ]
    loss = (
        f"starts = rng.integers(len(train) - CONTEXT, size={settings.batch_size})\n"
        "loss = loss_on(train, starts, CONTEXT)"
    )
    deep.train(script, run, deep.sequential(layers), loss)
    prompt, space = text_so_far(job), " " if corpus.by_word else ""
    choice = "written.append(scores.argmax().item())"
    if settings.temperature >= COLDEST:
        choice = filled(SAMPLE, temperature=settings.temperature, seed=job.seed, stream=SAMPLING)
    script.add(
        AFTERWARDS,
        scored=AT_ONCE,
        prompt=literal(prompt),
        count=WRITTEN,
        choice=choice,
        space=space,
    )
    trained, held = losses(job, weights, AT_ONCE)
    script.compare("training loss", "loss_across(train)", trained)
    script.compare("held-out loss", "loss_across(held_out)", held)
    written = (*prompt, *continued(job, weights, prompt, WRITTEN))
    script.compare("sample", "sample", space.join(corpus.vocabulary[token] for token in written))
