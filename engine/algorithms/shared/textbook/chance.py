"""The kernels' random numbers in plain Python, so that a script draws the very same ones."""


def scramble(key: int, count: int) -> int:
    """Chalkstep's random numbers (SplitMix64), so that the luck is the same."""
    bits = (key + (count + 1) * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31
