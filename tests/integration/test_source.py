import re
from collections import defaultdict

from rigs.limno import ROOT

NAMESPACE = re.compile(r"namespace ?([\w:]*) \{")
DEFINITION = re.compile(r"(?:struct|class|enum class|enum|union) (?:\[\[\w+\]\] )?([\w:]+)(?: final)?(?: :[^;]*)? \{")


def linked_types(path):
    namespaces = []
    for line in path.read_text().splitlines():
        if opened := NAMESPACE.match(line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif "" not in namespaces and (defined := DEFINITION.match(line)):
            yield "::".join([*namespaces, defined[1]])


def test_no_two_types_share_a_name():
    # Neither compiler nor linker says a word: the linker just gives one type the other's inline functions.
    places = defaultdict(list)
    for path in [*ROOT.glob("src/**/*.h"), *ROOT.glob("src/**/*.cc")]:
        for name in linked_types(path):
            places[name].append(path)
    assert "limno::crawl::Node" in places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
