import pytest
from cases import evidence_of, judged, natural_answers
from generated import FAULTS, tally


@pytest.fixture(scope="module")
def counts():
    return tally("figures")


@pytest.mark.parametrize("fault", FAULTS)
def test_99_percent_of_seeded_wrong_figures_are_caught(counts, fault):
    assert counts[fault] == 500
    assert counts[f"{fault} caught"] >= 495


def test_right_figures_are_all_seen_and_under_2_percent_are_flagged(counts):
    assert (counts["right"], counts["right unseen"]) == (6000, 0)
    assert counts["right flagged"] < 120


@pytest.mark.parametrize(
    ("outputs", "question", "answer"), list(natural_answers()), ids=lambda value: str(value)[:20]
)
def test_in_a_natural_answer_just_the_wrong_figures_are_flagged(outputs, question, answer):
    checked, wrong = judged(answer, evidence_of(*outputs, question=question))
    assert checked.unverified == wrong
