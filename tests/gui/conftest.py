import gc

import pytest

from chalkstep.gui.app import configure
from chalkstep.gui.base import theme
from chalkstep.gui.base.home import keep_settings_at_home
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def application(qapp):
    configure(qapp)
    yield qapp
    gc.enable()


@pytest.fixture
def launch(application, qtbot, tmp_path, monkeypatch):
    """Opens windows that keep their files in a scratch folder, and checks that they end cleanly."""
    monkeypatch.setenv("CHALKSTEP_HOME", str(tmp_path / "home"))
    keep_settings_at_home()
    if theme.current().dark:
        theme.apply(theme.LIGHT)
    drivers = []

    def open_on(algorithm="network"):
        drivers.append(Driver(qtbot, algorithm))
        return drivers[-1]

    yield open_on
    for driver in drivers:
        driver.dispose()
    gc.collect(1)
    assert [fault for driver in drivers for fault in driver.faults] == []


@pytest.fixture
def app(launch):
    return launch()
