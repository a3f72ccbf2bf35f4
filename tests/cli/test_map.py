from graphnosis.cortex import mapping
from tests.cortex.test_mapping import fill


def test_the_command_gives_what_the_window_draws(cli, core):
    assert "No communities" in cli.text("map")
    memory = fill(core)["Work"][1]
    for arguments, drawn in (
        ((), mapping.communities(core)),
        (("--memory", memory), mapping.neighbourhood(core, memory)),
        (("--community", memory), mapping.members(core, memory)),
    ):
        assert [mapping.Node(**node) for node in cli("map", *arguments)["nodes"]] == list(drawn.nodes)
    assert "[Home, 4 members] garden" in cli.text("map")
    code, _, complaint = cli.run("map", "--memory", memory, "--engram", "Home")
    assert (code, complaint) == (1, f"graphnosis: Memory {memory} is in another engram.\n")
