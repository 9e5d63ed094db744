from concurrent.futures import ThreadPoolExecutor

import pytest

from chattodo.accounts import clock
from chattodo.errors import BoardError

ADA = "ada@example.com"


def redeem(workspace, code, guesser="qq:1"):
    try:
        return workspace.link_codes.redeem(code, guesser)
    except BoardError as error:
        return error.code


def test_a_link_code_works_once_even_in_a_race(workspace):
    code = workspace.link_codes.create(ADA)["code"]
    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(lambda index: redeem(workspace, code, f"qq:{index}"), range(6)))
    assert sorted(outcomes) == [ADA] + ["bad_code"] * 5


def test_a_link_code_may_be_typed_loosely(workspace):
    code = workspace.link_codes.create(ADA)["code"]
    full_width = "".join(chr(ord(character) + 0xFEE0) for character in code[5:])
    assert redeem(workspace, f" {code[:5].lower()}-{full_width}\n") == ADA


def test_a_link_code_ends_with_time_or_with_a_newer_one(workspace, later):
    first, second = (workspace.link_codes.create(ADA)["code"] for _ in range(2))
    assert redeem(workspace, first) == "bad_code"
    later(10 * clock.MINUTE)
    assert redeem(workspace, second) == "bad_code"


def test_guessing_link_codes_is_throttled_for_that_guesser(workspace):
    code = workspace.link_codes.create(ADA)["code"]
    assert [redeem(workspace, f"GUESS{index}\0\ud800") for index in range(8)] == ["bad_code"] * 8
    assert redeem(workspace, code) == "rate_limited"
    assert redeem(workspace, code, "qq:2") == ADA


def test_a_link_code_cannot_set_a_password(workspace):
    with pytest.raises(BoardError, match="link is wrong"):
        workspace.invitations.accept(workspace.link_codes.create(ADA)["code"], "a new password")


@pytest.mark.parametrize("ending", ["time", "disabling", "newer link", "new password"])
def test_an_invitation_ends(workspace, later, ending):
    bo = "bo@example.com"
    code = workspace.invitations.invite(bo).partition("#")[2]
    assert workspace.invitations.check(code) == {"kind": "invite", "email": bo}
    {
        "time": lambda: later(7 * clock.DAY),
        "disabling": lambda: workspace.accounts.set_disabled(bo, True),
        "newer link": lambda: workspace.invitations.reset(bo),
        "new password": lambda: workspace.accounts.set_password(bo, "set elsewhere"),
    }[ending]()
    with pytest.raises(BoardError, match="link is wrong"):
        workspace.invitations.accept(code, "a new password")
