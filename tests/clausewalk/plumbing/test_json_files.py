import json

import pytest

from clausewalk.plumbing import json_files
from clausewalk.plumbing.errors import InputError
from clausewalk.plumbing.json_files import read_entries

ENTRIES = [{"id": n, "price": n + 0.1, "card": 10**25, "said": "é🙂\\ud83d"} for n in range(6)]
LAYOUTS = {
    "a list": json.dumps,
    "an indented list": lambda entries: "\n" + json.dumps(entries, indent=1, ensure_ascii=False),
    "lines": lambda entries: "\n\n".join(map(json.dumps, entries)),
    "under a key": lambda entries: json.dumps({"info": {"tasks": [1]}, "tasks": entries}),
}


@pytest.fixture(params=["whole", "streamed"])
def read(request, tmp_path, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(json_files, "MAX_WHOLE_BYTES", 150)

    def read(text):
        (tmp_path / "a.json").write_text(text, "utf-8-sig", newline="\r\n")
        return list(read_entries(tmp_path / "a.json", "tasks"))

    return read


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_entries(read, layout):
    assert read(layout(ENTRIES)) == ENTRIES


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_file_cut_short_is_refused_with_the_place(read, layout):
    with pytest.raises(InputError, match=r"a\.json: (line 11:|not valid JSON (at line|after entry 5))"):
        read(layout(ENTRIES)[:-30])


def test_what_follows_a_list_is_not_dropped_in_silence(read):
    with pytest.raises(InputError, match="not valid JSON"):
        read(json.dumps(ENTRIES) + json.dumps(ENTRIES))


def test_half_an_emoji_becomes_a_question_mark_wherever_a_chunk_ends(read):
    entries = ["\ud83d… \ude00 🙂" + "x" * (n % 17) for n in range(20_000)]
    assert read(json.dumps(entries)) == ["?… ? 🙂" + "x" * (n % 17) for n in range(20_000)]


@pytest.mark.parametrize("depth", [80, 100_000])
def test_deep_nesting_is_refused(read, depth):
    with pytest.raises(InputError, match="nested more than 64 deep"):
        read("[" * depth + "]" * depth)
