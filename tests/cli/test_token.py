from tests.support.boards_http import board_id, new_board, ok
from tests.support.command import chattodo
from tests.support.server import EMAIL


def test_a_token_from_the_command_line_works_on_the_server_until_revoked(server, client, database_url):
    def token(*arguments):
        result = chattodo(
            "token", *arguments, "--user", EMAIL.upper(), env={"CHATSITE_TODO_DATABASE_URL": database_url}
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    path = new_board(client)
    (secret,) = token("create", "--scope", "read", "--board", board_id(path), "--name", "CI").splitlines()
    agent = server.client(headers={"Authorization": f"Bearer {secret}"})
    ok(agent.get(path))

    token_id, *listed = token("list").strip().split("\t")
    assert listed == ["CI", "read", board_id(path), "no expiry"]
    token("revoke", token_id)
    assert agent.get(path).status_code == 401
