"""What the explanations of attention by hand and of the transformer have in common."""

import numpy as np

from chalkstep.engine.algorithms.shared.sums import softmax_share
from chalkstep.engine.base.arithmetic import num
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.explanation import Worked

ATTENTION_FORMULA = r"\mathrm{softmax}(QK^{T} / \sqrt{d} + \mathrm{mask})\,V"


def softmax_line(name: str, scores: Floats, index: int, value: float) -> Worked:
    """One score's share among them all."""
    if isinstance(value, np.float32) and value < np.finfo(np.float32).tiny:
        return Worked(name, num(value), value)  # too small for single precision to work out
    return Worked(name, softmax_share(scores, index, first=index), value)
