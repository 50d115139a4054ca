"""Reading tables from files and pasted text.

Bytes become rows (`formats`, and a module for each format), rows become columns of text (`layout`,
`gathering`), text becomes values (`columns`), and the columns get roles (`roles`).
"""

from chalkstep.engine.data.reading.delimited import SEPARATORS
from chalkstep.engine.data.reading.options import Reading, ReadOptions
from chalkstep.engine.data.reading.reader import read_table
from chalkstep.engine.data.reading.report import describe
from chalkstep.engine.data.reading.text import ENCODINGS

__all__ = ["ENCODINGS", "SEPARATORS", "ReadOptions", "Reading", "describe", "read_table"]
