"""A model on a server, as the app shows it."""

from serving import perfect


def film(cli, file, arguments, *lines):
    script = file("mine.script", "\n".join([f"open --start 'ac;b' --goal cba {arguments}", *lines]))
    status, output, error = cli("record", script, "--check", "--allow", "openai:m")
    assert status == 0, output + error


def test_the_header_counts_tokens_and_i_shows_each_roles_reply(server, cli, file):
    server.answer = lambda body: f"[bold]\x1b[2J\n{perfect(body)}"
    film(
        cli,
        file,
        "--search beam --policy openai:m --value openai:m --watch none",
        "press space*2",
        "expect tokens 280",
        "press i",
        "expect The policy was asked",
        "expect c→table: 5 of 5",
        "press pagedown",
        "expect The mean of 3 answers is 2.00",
    )


def test_a_watching_model_is_counted_and_shown(server, cli, file):
    steps = ("press space", "expect tokens 110", "press i", "expect Next state: a | b | c")
    film(cli, file, "--search greedy --policy exact --watch openai:m", *steps)


def test_moves_that_were_not_proposed_can_still_be_played_by_hand(server, cli, file):
    server.answer = lambda body: "b to c"
    steps = (
        "press space",
        "expect-not c→b",
        "press space",
        "expect proposed no legal move in 1 state",
        "press i",
        "expect b→c: 5 of 5, illegal",
        "press escape",
        "press home h",
        "expect c→b",
    )
    film(cli, file, "--search greedy --policy openai:m --value exact --watch none", *steps)
