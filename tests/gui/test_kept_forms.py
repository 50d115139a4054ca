"""A form keeps the controls of the last few models, and they come back as good as new."""

from PySide6.QtTest import QTest
from shiboken6 import isValid

from chalkstep.engine.algorithms.kmeans.settings import KMeansSettings
from chalkstep.engine.algorithms.knn.settings import KnnSettings
from chalkstep.gui.panels.settings_form import SettingsForm


def test_kept_controls_lose_what_was_half_typed_and_still_work(qtbot):
    form, asked = SettingsForm(), []
    qtbot.addWidget(form)
    form.changed.connect(lambda changes, _: asked.append(changes))
    form.show()
    form.show_settings(KnnSettings(k=5))
    control = form.controls["k"]
    QTest.keyClicks(control.box, "12")
    form.show_settings(KMeansSettings())
    assert not control.isVisible() and form.controls["k"] is not control
    form.show_settings(KnnSettings(k=7))
    assert form.controls["k"] is control and control.isVisible()
    assert (control.box.text(), asked) == ("7", [])
    control.box.selectAll()
    QTest.keyClicks(control.box, "9\r")
    assert asked == [{"k": 9}]


def test_only_a_few_forms_are_kept(qtbot, monkeypatch):
    monkeypatch.setattr("chalkstep.gui.panels.settings_form.KEPT_FORMS", 1)
    form = SettingsForm()
    qtbot.addWidget(form)
    form.show_settings(KnnSettings())
    control = form.controls["k"]
    form.show_settings(KMeansSettings())
    qtbot.waitUntil(lambda: not isValid(control))
    form.show_settings(KnnSettings(k=3))
    assert form.controls["k"].box.text() == "3"
