import pytest

from chattodo import formats
from tests.formats.samples import field, node, notes, read, refusal, tree


@pytest.mark.parametrize("indent", ["\t", " ", "  ", "    ", "\u3000", "\xa0\xa0"])
@pytest.mark.parametrize("bullet", ["", "- ", "* ", "• ", "1. ", "1、", "（2）", "3）", "④ "])
def test_any_indent_and_bullet(indent, bullet):
    lines = [indent * level + bullet + title for level, title in [(1, "a"), (2, "b"), (4, "c"), (3, "d"), (1, "e")]]
    assert tree(read("a.txt", "\n \n".join(lines))) == ["a", ".b", "..c", "..d", "e"]


def test_chinese_numbers_need_no_space_unless_they_belong_to_the_title():
    assert tree(read("a.txt", "1.买菜\n2．做饭\n1、2月计划\n1.5倍速")) == ["买菜", "做饭", "1、2月计划", "1.5倍速"]
    assert tree(read("a.md", "# 周末\n1、买菜\n- （1）做饭")) == ["周末", ".买菜", ".（1）做饭"]


def test_boxes_and_tags():
    imported = read(
        "a.txt", "[x] a\nb @done(2027-01-01) @home\nc @cancelled\nme@done.org @due(2027-02-03 17:00)\n-5 °C"
    )
    assert tree(imported) == ["a [x]", "b @home [x]", "c [-]", "me@done.org", "-5 °C"]
    assert field(imported, "due") == {"me@done.org": "2027-02-03"}


def test_a_drawn_tree():
    assert tree(read("a.txt", "a\n├── b\n│   └── c\n│\n└── [x] d\n---\ne")) == ["a", ".b", "..c", ".d [x]", "e"]


def test_a_tree_drawn_in_ascii():
    assert tree(read("a.txt", "a\n|-- b\n|   `-- c\n`-- d\n    `-- e")) == ["a", ".b", "..c", ".d", "..e"]


def test_the_time_after_a_tag_is_not_part_of_the_title():
    assert tree(read("a.todo", "✔ a @done (27-01-01 10:00)\nb @done (by Li)")) == ["a [x]", "b (by Li) [x]"]


def test_plain_text_has_no_markup():
    assert tree(read("a.txt", "a *b* <b>c</b>\n# 2")) == ["a *b* <b>c</b>", "# 2"]


def test_taskpaper_has_projects_tasks_and_notes():
    imported = read("a.taskpaper", "Home:\n\t- Paint @done\n\t\tTwo coats\n\tGarden: @later\n")
    assert (tree(imported), notes(imported)) == (["Home", ".Paint [x]", ".Garden: @later"], {"Paint": "Two coats"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_declares_the_encoding(encoding):
    assert tree(read("a.txt", "计划\n\t一".encode(encoding))) == ["计划", ".一"]


def test_another_encoding_must_be_named():
    data = "ok\n计划".encode("gb18030")
    error = refusal("a.txt", data)
    assert error.code == "bad_encoding"
    assert "not UTF-8 text (line 2)" in error.message
    assert tree(read("a.txt", data, encoding="gb18030")) == ["ok", "计划"]


@pytest.mark.parametrize("encoding", ["klingon", "zlib", "punycode", "a\0"])
def test_an_unknown_encoding_is_refused(encoding):
    assert "not a known text encoding" in refusal("a.txt", "a", encoding=encoding).message


def test_control_characters_are_removed_with_a_warning():
    imported = read("a.txt", "a\x1b[2J\x1b[32mb\0")
    assert (tree(imported), imported.warnings) == (["a[2Jb"], ["Control characters were removed from topics (1)."])


def test_export_warns_of_what_a_line_cannot_hold():
    exported = formats.write({"title": "T", "nodes": [node("a", None, "a\nb", assignee="x (y)")]}, "txt")
    assert exported.data == b"- [ ] a b\n"
    assert len(exported.warnings) == 2
