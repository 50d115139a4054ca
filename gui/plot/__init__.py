"""Widgets that paint any scene."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"  # or it would take any other binding that is installed
