import pytest

from core.scenes import saved
from core.scenes.catalogue import first_scene
from core.scenes.saved import Shot
from core.scenes.tally import CoinScene
from pages.widgets import work
from pages.widgets.desk import MAX_UNDO_BYTES, MAX_UNDO_STEPS, Desk
from pages.widgets.session import TITLES
from tests.pages.driver import Visit


@pytest.mark.parametrize("page", TITLES)
def test_every_page_opens_with_something_on_it(page):
    visit = Visit(page)
    assert not visit.errors
    assert len(visit.app.button) > 4 if page == "lessons" else len(visit.text) > 100


def test_a_page_keeps_its_data_and_users_share_nothing():
    visit = Visit("coin").click("×100", "Tails")
    flips = visit.scene.outcomes
    assert visit.go("dice").go("coin").scene.outcomes == flips
    assert (len(flips), Visit("coin").scene.n) == (111, 10)


def test_undo_takes_back_work_and_leaves_the_view_alone():
    visit = Visit("coin").click("Heads", "Reset", "Hide").set("coin view", "History").click("Undo")
    assert (visit.scene.n, visit.scene.view, visit.scene.revealed) == (11, "History", False)


def test_a_second_quick_click_does_not_bring_back_what_a_box_held_before():
    visit = Visit("dice")
    roll = next(button for button in visit.app.button if button.label == "Roll").click()
    sent_before_the_answer = visit.app._tree.get_widget_states()
    roll.set_value(False)
    visit.click("Fair")
    visit.app._run(sent_before_the_answer)
    assert (visit.scene.n, visit.scene.truth) == (21, pytest.approx([1 / 6] * 6))


def test_flips_that_redraw_only_the_stage_still_reach_the_address_and_undo():
    visit = Visit("coin").click("Flip", "Flip", "Heads")
    assert saved.from_link(visit.app.query_params["scene"]).scene.n == visit.scene.n == 13
    assert visit.click("Undo").scene.n == 12


def test_a_row_that_does_not_sum_to_one_is_refused_then_normalised():
    visit = Visit("hmm")
    before = visit.scene
    visit.set("table model A", "0.33 0.33 0.33\n8 1 1\n0 0 1")
    assert (visit.errors, visit.scene) == (["Row 1 of A sums to 0.99, not 1."], before)
    visit.click("Normalise")
    assert sum(visit.scene.model.A, ()) == pytest.approx([1 / 3] * 3 + [0.8, 0.1, 0.1, 0, 0, 1])
    assert (visit.errors, visit.scene.record) == ([], before.record)


def test_an_impossible_sequence_is_explained_on_both_pages():
    visit = Visit("hmm").set("table model emission", "1 0 0 0 0 0\n" * 3)
    assert "So there is no γ" in visit.text
    assert "step" in visit.set("hmm view", "Trellis").text
    assert "Change the model" in visit.go("em").open("Set-up").set("Start", "HMM page’s model").text


def test_an_empty_sequence_is_refused():
    visit = Visit("hmm").open("Settings").set("Length", 0)
    assert visit.errors == ["The sequence’s length must be from 1 to 1,000,000, not 0."]
    assert visit.scene.length == 300


def test_moving_between_views_never_refits():
    visit = Visit("em")
    fit = visit.app.session_state["jobs"]["fit"]
    for view in ("Q function", "Restarts", "Lower bound", "Iterations"):
        visit.set("em view", view)
    assert visit.go("hmm").go("em").app.session_state["jobs"]["fit"] is fit


def test_progress_can_be_shown_for_one_job_after_another(monkeypatch):
    monkeypatch.setattr(work, "QUIET_SECONDS", 0)
    assert "EM converged" in Visit("em").text


def test_a_link_opens_on_its_own_page():
    scene = first_scene(CoinScene).but(outcomes="TTT")
    visit = Visit(scene=saved.to_link(Shot("coin", scene)))
    assert (visit.session.page, visit.scene) == ("coin", scene)


@pytest.mark.parametrize(
    "query", [{"scene": "nonsense"}, {"lesson": "none"}, {"lesson": "coin", "step": "99"}]
)
def test_a_bad_link_gets_a_message_even_on_the_home_page(query):
    assert "This link" in Visit(**query).errors[0]


def test_a_lessons_answer_survives_a_reload_and_undo_stops_at_the_step():
    visit = Visit(lesson="coin", step="3").go("coin").click("Show answer")
    again = Visit(**visit.app.query_params).go("coin")
    assert (again.session.place, again.scene) == (visit.session.place, visit.scene)
    opened = again.click("Next").scene
    assert again.click("Heads", "Undo").scene == opened
    assert next(button for button in again.app.button if button.label == "Undo").disabled


def test_a_drag_is_one_step_to_undo():
    desk = Desk(start := first_scene(CoinScene))
    for a, held in ((3.0, True), (4.0, True), (5.0, False)):
        desk.show(desk.scene.with_alpha(0, a), "a", held=held)
    assert list(desk.past) == [start]


@pytest.mark.parametrize("flips", [0, 900_000])
def test_undo_history_is_bounded(flips):
    desk = Desk(CoinScene(outcomes="H" * flips))
    for _ in range(40 if flips else 300):
        desk.show(desk.scene.entered([1]))
    assert 10 < len(desk.past) <= MAX_UNDO_STEPS
    assert sum(scene.weight for scene in desk.past) <= MAX_UNDO_BYTES
