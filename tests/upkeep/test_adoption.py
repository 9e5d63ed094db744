"""The fixture is what ChatTodo 0.1 wrote and answered; `python -m scripts.old_data` makes it again."""

import gzip
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import pytest

from chattodo.board import BoardError, BoardStore, validate_nodes
from chattodo.settings import Settings
from chattodo.workspace import Workspace
from tests.support.command import chattodo
from tests.support.killing import kill_after
from tests.support.rows import contents, sql, table_names

FIXTURE = Path(__file__).parent / "old_data"
FILES = ("auth.sqlite3", "boards.sqlite3", "web.sqlite3")


def recorded(name):
    return gzip.decompress((FIXTURE / f"{name}.gz").read_bytes()).decode()


ANSWERS = json.loads(recorded("answers.json"))
BOARDS = {each["board"]["title"]: each for each in ANSWERS["boards"]}
ODD = BOARDS.pop("Odd\0values")
CHAT = ANSWERS["chat"]
OWNER = BOARDS["With a chat"]["owner"]


def write_folder(folder):
    folder.mkdir(exist_ok=True)
    for name in FILES:
        with closing(sqlite3.connect(folder / name)) as connection:
            connection.executescript(recorded(name.removesuffix("ite3")))
            if name == "web.sqlite3":
                connection.execute("PRAGMA journal_mode=WAL")
    return folder


def old_rows(file):
    with closing(sqlite3.connect(file)) as connection:
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'chattodo%'")
        return {name: connection.execute(f"SELECT * FROM {name}").fetchall() for (name,) in names.fetchall()}


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path / "todo #1")


@pytest.fixture(params=[pytest.param("in place", marks=pytest.mark.engines("sqlite")), "elsewhere"])
def url(request, folder, database_url):
    """The folder's own file, as with no settings, or a configured database."""
    return str(folder / "boards.sqlite3") if request.param == "in place" else database_url


@pytest.fixture
def store(folder):
    with closing(BoardStore(folder / "boards.sqlite3")) as store:
        yield store


def opened(folder, url):
    return closing(Workspace(Settings(data_dir=folder, database_url=url)))


def env_for(folder, url):
    return {"CHATSITE_TODO_DATA_DIR": str(folder), "CHATSITE_TODO_DATABASE_URL": url}


def step(method, old, revision):
    return method(old["board"]["id"], old["owner"], revision, uuid4().hex)["board"]["nodes"]


def assert_boards_as_in_0_1(store):
    for old in BOARDS.values():
        place = old["board"]["id"], old["owner"]
        assert store.get(*place) == old["board"]
        history = store.history(*place)
        assert len(history) == len(old["history"])
        assert all(theirs.items() <= ours.items() for theirs, ours in zip(old["history"], history, strict=True))


def assert_every_undo_step_works(store, old):
    revision = old["board"]["revision"]
    for revision, nodes in enumerate(old["undone"], revision):  # noqa: B020
        assert step(store.undo, old, revision) == nodes
    with pytest.raises(BoardError) as refusal:
        step(store.undo, old, revision + bool(old["undone"]))
    assert refusal.value.code == "nothing_to_undo"


def assert_adopted_once(folder, url):
    with opened(folder, url) as workspace:
        assert_boards_as_in_0_1(workspace.boards)
        assert workspace.boards.presentation(CHAT["board_id"], OWNER) == CHAT["presentation"]
    assert len(contents(url)["chattodo_messages"]) == len(CHAT["messages"])
    assert sorted(file.name for file in (folder / "backups" / "0.1").iterdir()) == list(FILES)
    assert not (folder / "web.sqlite3").exists()
    assert "undo_stack" not in table_names(folder / "boards.sqlite3")


def test_the_store_adopts_boards_views_history_and_every_undo_step(store):
    assert_boards_as_in_0_1(store)
    long = BOARDS["Long history"]
    assert long["board"]["revision"] > len(long["history"]) == 1000
    for old in BOARDS.values():
        assert_every_undo_step_works(store, old)


def test_past_revisions_are_those_that_0_1_replied_with(folder):
    replies = [json.loads(row[-1])["board"] for row in old_rows(folder / "boards.sqlite3")["requests"]]
    owners = {old["board"]["id"]: old["owner"] for old in BOARDS.values()}
    long_id = BOARDS["Long history"]["board"]["id"]
    with closing(BoardStore(folder / "boards.sqlite3")) as store:
        for number, board in enumerate(replies):
            if board["id"] in owners and (board["id"] != long_id or number % 20 == 0):
                assert store.at(board["id"], owners[board["id"]], board["revision"])["nodes"] == board["nodes"]


@pytest.mark.parametrize(("changes", "receipts"), [(1, 0), (2, 2), (7, 3), (11, 11), (23, 0), (30, 28), (41, 41)])
def test_undo_works_wherever_the_windows_of_history_and_receipts_were_cut(folder, changes, receipts):
    old = BOARDS["项目 plan"]
    newest = old["board"]["revision"]
    sql(
        folder / "boards.sqlite3",
        f"DELETE FROM boards WHERE id != '{old['board']['id']}'",
        f"DELETE FROM changes WHERE revision <= {newest - changes}",
        f"DELETE FROM requests WHERE json_extract(receipt, '$.board.revision') <= {newest - receipts}",
    )
    with closing(BoardStore(folder / "boards.sqlite3")) as store:
        assert store.get(old["board"]["id"], old["owner"]) == old["board"]
        for revision in range(newest):
            validate_nodes(store.at(old["board"]["id"], old["owner"], revision)["nodes"])
        assert_every_undo_step_works(store, old)


def test_redo_and_new_edits_carry_on_from_0_1(store):
    old = BOARDS["项目 plan"]
    board_id, revision = old["board"]["id"], old["board"]["revision"]
    assert step(store.redo, old, revision)[-1]["title"] == "Undone"
    created = [{"op": "create", "node": {"id": "fresh", "title": "Fresh"}}]
    assert store.mutate(board_id, OWNER, revision + 1, "r", created)["board"]["nodes"][-1]["id"] == "fresh"
    step(store.undo, old, revision + 2)
    assert step(store.undo, old, revision + 3) == old["board"]["nodes"]
    assert step(store.undo, old, revision + 4) == old["undone"][0]
    assert store.info(board_id, OWNER)["node_count"] == len(old["undone"][0])


def test_a_workspace_adopts_the_folder_and_keeps_the_originals(folder, url):
    originals = {name: old_rows(folder / name) for name in FILES}
    assert_adopted_once(folder, url)
    for name in FILES:
        copy = folder / "backups" / "0.1" / name
        assert old_rows(copy) == originals[name]
        assert copy.stat().st_mode & 0o777 == 0o600
    with opened(folder, url) as workspace:
        assert_every_undo_step_works(workspace.boards, BOARDS["项目 plan"])


def test_values_that_only_0_1_allowed_are_repaired_and_reported(folder, database_url, caplog):
    with opened(folder, database_url) as workspace:
        board = workspace.boards.get(ODD["board"]["id"], ODD["owner"])
        assert board["title"] == "Odd\ufffdvalues"
        children = sorted(board["nodes"][1:], key=lambda node: node["order"])
        assert [node["title"] for node in children] == ["a\ufffd\ufffdb", "Untitled", "Huge", "Huger"]
        assert children[0]["body"] == "c\ufffdd"
        for revision, nodes in enumerate(ODD["undone"], board["revision"]):
            ours = validate_nodes(step(workspace.boards.undo, ODD, revision))
            assert [node["id"] for node in ours] == [node["id"] for node in nodes]
    [message] = [message for message in caplog.messages if "Repaired" in message]
    assert f'the title and 4 of the nodes of the board "Odd\ufffdvalues" ({board["id"]})' in message


def test_conversations_and_the_open_proposal_carry_on(folder, database_url):
    with opened(folder, database_url) as workspace:
        ours = workspace.assistant.messages(CHAT["board_id"], OWNER)
        assert ours["conversation_id"] == CHAT["conversation_id"]
        for theirs, message in zip(CHAT["messages"], ours["messages"], strict=True):
            assert (message["id"], message["role"]) == (theirs["id"], theirs["role"])
            assert message["content"] == theirs["content"].replace("\0", "\ufffd")
            assert message["created_at"] == pytest.approx(theirs["created_at"], abs=1e-5, rel=0)
            assert (theirs["change"] or {}).items() <= (message["change"] or {}).items()
        assert [each["outcome"] for each in ours["messages"][1::2]] == [None, None, "applied", "accepted", "proposed"]
        [proposal] = workspace.assistant.proposals.open(CHAT["board_id"], OWNER)
        assert proposal["id"] == CHAT["messages"][-1]["proposal"]["id"]
        board = workspace.assistant.proposals.apply(CHAT["board_id"], OWNER, proposal["id"])["board"]
        assert [node["title"] for node in board["nodes"]] == ["Trip", "Tickets", "New\ufffdplan"]


def test_the_server_adopts_the_rest_after_a_python_caller_adopted_the_boards(folder, store, database_url):
    with opened(folder, database_url):  # Another database has none of these boards, and leaves the rest alone.
        assert (folder / "web.sqlite3").exists()
    assert_adopted_once(folder, str(folder / "boards.sqlite3"))


def test_later_work_is_never_overwritten_or_revived_by_the_same_old_files(folder, database_url, caplog):
    plan, chat = BOARDS["项目 plan"]["board"], BOARDS["With a chat"]["board"]
    with opened(folder, database_url) as workspace:
        workspace.boards.delete(plan["id"], OWNER, plan["revision"], confirm=True)
        workspace.boards.rename(chat["id"], OWNER, "Renamed")
        workspace.boards.save_presentation(chat["id"], OWNER, "timeline", 1)
    before = contents(database_url)
    (folder / "boards.sqlite3").unlink()
    with opened(write_folder(folder), database_url):
        assert contents(database_url) == before
    assert "was adopted before" in caplog.text


def test_boards_go_to_an_account_that_spells_the_owner_differently(folder, database_url, tmp_path):
    with opened(tmp_path / "empty", database_url) as workspace:
        workspace.accounts.add(OWNER.lower())
    with opened(folder, database_url) as workspace:
        assert len(workspace.boards.list(OWNER.lower())) == 3
        assert workspace.assistant.messages(CHAT["board_id"], OWNER.lower())["messages"]


def test_racing_workers_adopt_once(folder, url):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: chattodo("db", "upgrade", env=env_for(folder, url)), range(3)))
    assert [result.returncode for result in results] == [0, 0, 0], [result.stderr for result in results]
    assert sum(result.stderr.count("Adopted 5 of") for result in results) == 1
    assert_adopted_once(folder, url)


def test_kills_at_each_stage_of_adoption_lose_and_double_nothing(folder, url):
    for statement in ("UPDATE chattodo_boards", "DROP TABLE changes", "VACUUM", "INSERT INTO chattodo_proposals"):
        kill_after(statement, "db", "upgrade", env=env_for(folder, url))
    assert_adopted_once(folder, url)


def test_a_damaged_board_is_named_and_nothing_changes(folder, url):
    board = BOARDS["With a chat"]["board"]
    sql(folder / "boards.sqlite3", f"UPDATE undo_stack SET nodes = '[{{' WHERE board_id = '{board['id']}'")
    before = old_rows(folder / "boards.sqlite3")
    with pytest.raises(BoardError, match=f'"With a chat" .{board["id"]}. of ChatTodo 0.1 is damaged'):
        opened(folder, url)
    assert old_rows(folder / "boards.sqlite3") == before
    assert not contents(url)["chattodo_boards"]


def test_a_backup_of_an_old_folder_holds_its_data_and_leaves_it_to_0_1(folder, url, tmp_path):
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert "Backed up 5 boards" in chattodo("backup", tmp_path / "file", env=env_for(folder, url)).stderr
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before

    assert chattodo("restore", tmp_path / "file", env=env_for(tmp_path / "new", "")).returncode == 0
    with opened(tmp_path / "new", None) as workspace:
        chatted = BOARDS["With a chat"]["board"]
        assert workspace.boards.get(chatted["id"], OWNER) == chatted
        assert workspace.boards.presentation(chatted["id"], OWNER) == CHAT["presentation"]


def test_a_backup_holds_the_old_data_that_a_workspace_has_yet_to_adopt(folder, store, tmp_path):
    """A Python caller has adopted only the boards. The kept original holds the workspace's tables too, still empty."""
    store.create(OWNER, "Newer")
    returned = folder / "backups" / "0.1"
    assert "Backed up 5 boards" in chattodo("backup", tmp_path / "kept", env=env_for(returned, "")).stderr
    assert "Backed up 6 boards" in chattodo("backup", tmp_path / "file", env=env_for(folder, "")).stderr
    chattodo("restore", tmp_path / "file", env=env_for(tmp_path / "new", ""))
    with opened(tmp_path / "new", None) as workspace:
        assert workspace.boards.presentation(CHAT["board_id"], OWNER) == CHAT["presentation"]


@pytest.mark.engines("postgresql", "mysql", "mariadb")
def test_a_backup_of_a_server_names_the_old_files_that_it_leaves_out(folder, database_url, tmp_path):
    chattodo("db", "upgrade", env=env_for(tmp_path / "empty", database_url))
    said = chattodo("backup", tmp_path / "file", env=env_for(folder, database_url)).stderr
    assert f"{folder / 'boards.sqlite3'} is left out" in said


def test_a_restore_into_an_old_folder_is_refused(folder, tmp_path):
    chattodo("backup", tmp_path / "file", env=env_for(folder, ""))
    assert "holds boards of ChatTodo 0.1" in chattodo("restore", tmp_path / "file", env=env_for(folder, "")).stderr
