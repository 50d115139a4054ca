"""The kernels' random numbers in plain Python, so that a script draws the very same ones."""

SCRAMBLE = '''
def scramble(key, count):
    """Chalkstep's random numbers (SplitMix64), so that the luck is the same."""
    bits = (key + (count + 1) * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31
'''

SHUFFLE = '''
def shuffled(count, epoch):
    """The rows in Chalkstep's order. torch.randperm(count) would train as well."""
    key, order = scramble($seed, epoch), list(range(count))
    for i in range(count):
        j = scramble(key, i) % 2**36 * (i + 1) >> 36
        order[i], order[j] = order[j], i
    return torch.tensor(order)
'''

DROPOUT = '''
class Dropout(nn.Module):
    """Like nn.Dropout, but it silences the same units as Chalkstep."""

    def __init__(self, chance, units):
        super().__init__()
        self.chance, self.units = chance, units

    def forward(self, a):
        if not self.training:
            return a
        keys = [scramble(~scramble($seed, epoch), row) for row in rows.tolist()]
        lots = [[scramble(key, u) % 2**32 / 2**32 for u in self.units] for key in keys]
        return a * (torch.tensor(lots, dtype=a.dtype) >= self.chance) / (1 - self.chance)
'''
