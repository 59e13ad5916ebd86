import pytest

from made_up import results, row
from torchmatrix.results import history, storage
from torchmatrix.results.history import keep
from torchmatrix.results.merge import merge


def news(past):
    return [(shift.group, shift.case) for shift in past.news]


def days(past):
    return {case: int(since[8:10]) for (case, _, _), since in past.first_seen().items()}


def kept(folder):
    return sorted(int(path.name[4:7]) for path in folder.glob("*.json.gz"))


def test_a_surprise_is_news_once_and_keeps_its_first_date_until_it_ends(tmp_path):
    nights = [keep(results({"a": letter}, day), tmp_path) for day, letter in enumerate(".EE.E", 1)]
    assert nights[0].news is None
    assert [news(night) for night in nights[1:]] == [[("failing", "a")], [], [("fixed", "a")], [("failing", "a")]]
    assert [days(night) for night in nights] == [{}, {"a": 2}, {"a": 2}, {}, {"a": 5}]


def test_a_partial_run_or_an_outage_makes_nothing_forgotten(tmp_path):
    keep(results({"a": "E", "b": "."}, 1), tmp_path)
    keep(results({"c": "."}, 2, complete=False), tmp_path)
    keep(results({"a": "?", "b": "?"}, 3), tmp_path)
    past = keep(results({"a": "E", "b": "E"}, 4), tmp_path)
    assert (news(past), days(past)) == ([("failing", "b")], {"a": 1, "b": 4})


def test_history_follows_a_renamed_case(tmp_path):
    keep(results({"old": "E"}, 1), tmp_path)
    past = keep(results({"new": "E"}, 2, rows=[row("new", aliases=("old",))]), tmp_path)
    assert (news(past), days(past)) == ([], {"new": 1})


def test_shards_kept_beside_their_merge_do_not_use_up_its_news(tmp_path):
    keep(results({"a": ".."}, 1), tmp_path)
    shards = [results({"a": "."}, 2, shard="1/2"), results({"a": " E"}, 3, shard="2/2")]
    for shard in shards:
        keep(shard, tmp_path)
    assert news(keep(merge(shards), tmp_path)) == [("failing", "a")]


def test_a_run_shown_again_has_the_history_of_its_own_day_and_changes_nothing(tmp_path):
    runs = [results({"a": letter}, day) for day, letter in enumerate(".E.", 1)]
    first = [keep(run, tmp_path) for run in runs]
    index = (tmp_path / "history.json").read_bytes()
    assert [keep(run, tmp_path) for run in runs] == first
    assert (tmp_path / "history.json").read_bytes() == index


def test_an_older_run_that_arrives_late_does_not_become_the_last_word(tmp_path):
    keep(results({"a": "E"}, 5), tmp_path)
    assert keep(results({"a": "."}, 1), tmp_path).news is None
    past = keep(results({"a": "E"}, 6), tmp_path)
    assert (news(past), days(past)) == ([], {"a": 5})


def test_only_complete_runs_as_large_push_a_run_out(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "KEEP", 2)
    keep(results({"a": "E.."}, 1), tmp_path)
    for day in (2, 3, 4):
        keep(results({"b": "."}, day), tmp_path)
    keep(results({"a": "???"}, 5), tmp_path)
    keep(results({"a": "E.."}, 6, complete=False), tmp_path)
    assert kept(tmp_path) == [1, 3, 4, 5, 6]
    keep(results({"a": "E.."}, 7), tmp_path)
    past = keep(results({"a": "E.."}, 8), tmp_path)
    assert (kept(tmp_path), days(past)) == ([7, 8], {"a": 1})
    assert {latest.sighting.cell.case for latest in past.latest} == {"a"}


@pytest.mark.parametrize("damage", [b"", b"{}", b'{"runs": 3}', b"\xff\xfe"])
def test_a_damaged_index_is_rebuilt_and_a_damaged_run_is_left_alone(tmp_path, damage):
    for day, letter in enumerate("..E", 1):
        keep(results({"a": letter}, day), tmp_path)
    (tmp_path / "history.json").write_bytes(damage)
    (tmp_path / "day-001.json.gz").write_bytes(damage)
    past = keep(results({"a": "E"}, 4), tmp_path)
    assert (news(past), days(past), len(past.runs), kept(tmp_path)) == ([], {"a": 3}, 3, [1, 2, 3, 4])


def test_adding_a_run_opens_no_earlier_one(tmp_path, monkeypatch):
    keep(results({"a": "."}, 1), tmp_path)
    monkeypatch.delattr(storage, "load")
    assert news(keep(results({"a": "E"}, 2), tmp_path)) == [("failing", "a")]


def test_a_run_cannot_name_a_file_outside_the_folder(tmp_path):
    past = keep(results({"a": "."}, id="../../elsewhere"), tmp_path / "runs")
    assert list(tmp_path.rglob("*.gz")) == [tmp_path / "runs" / past.file]
