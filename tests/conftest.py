import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# So that a failed check in a helper shows its values.
pytest.register_assert_rewrite("tests.engine.cases", "tests.engine.walking")
