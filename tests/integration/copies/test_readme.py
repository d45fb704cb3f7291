from rigs.docs import blocks, run_script


def test_the_first_screen_shows_what_a_crawl_gives(local):
    example = blocks("../README.md", "console")[0].splitlines()
    commands = [line.removeprefix("$ ") for line in example if line.startswith("$ ")]
    # The last command needs DuckDB, so its rows are read from the copy.
    printed = run_script(local.limno, "\n".join(commands[:-1]).replace("--database shop", "--database db"))
    assert printed.splitlines()[0] in example

    header, _, *shown = [[cell.strip() for cell in line.strip("|").split("|")] for line in example if line[0] == "|"]
    assert [list(map(str, row)) for row in local.select(" ".join(header), "orders")] == shown
