from dataclasses import dataclass, field
from typing import Any


class Options:
    """Takes any setting, at any depth. The vendor's settings tune the card and change no result."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return vars(self).setdefault(name, Options())


@dataclass
class GraphDump(Options):
    type: str | None = None  # With any value, each graph is written for Graphviz after its first run,
    path: str = "."  # into this folder.


@dataclass
class DebugOptions(Options):
    list_fallbacks: bool = False  # Print the operators that run outside the graph engine.
    graph_dump: GraphDump = field(default_factory=GraphDump)


@dataclass
class CompilerConfig(Options):
    debug: DebugOptions = field(default_factory=DebugOptions)
