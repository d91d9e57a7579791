from companion.history import Option, Store
from companion.language import logged
from companion.referee.interpreter import Findings, Question
from companion.referee.reporter import Reporter


def test_a_doubt_that_comes_and_goes_is_asked_about_once():
    match = Store().new_match("breakers", ["Ann", "Bo"])
    reporter, question = Reporter(match, lambda places: {}), Question(logged.WHO_PLAYED(tiles=[4, 4]), [Option("Ann")])
    last = reporter.position().last
    for t in range(8):
        reporter.write(Findings(last, questions={(4, 4): question} if t % 2 == 0 else {}), list, t)
    assert len(match.report()["questions"]) == 1
