# Synthetic functions that transformers can describe. Run as a program, it prints what transformers makes of them.
import dataclasses
import enum
import functools
from typing import Annotated, Any, Dict, List, Literal, Optional, Tuple, TypedDict, Union


class Colour(enum.Enum):
    RED = "red"


@dataclasses.dataclass
class Point:
    x: int


class Row(TypedDict):
    id: str


def nothing():
    """Takes nothing."""


def plain(a: str, b: int, c: float = 1.5, *, d: bool = False, e: Any = None) -> str:
    """
    Has a description
    of two lines.

    And a second paragraph: with a colon, 中文 and 😀.

    Args:
        a: The first,
            which goes on.

        b:
            Starts on the next line.
        c: Has a colon: here, and a link
            https://example.com/c that starts a line.
        d:No space.
        e:
            Note: this is no argument.

    Returns:
        A text
        of two lines.

    Raises:
        ValueError: Never.
    """


async def unions(a: Optional[int], b: Union[str, int], c: str | float | None, d: Union[List[int], Any], e: int = None):
    """Unions.

    Args:
        a: A.
        b: B.
        c: C.
        d: D.
        e: E.
    Example:
        unions(1)
    """


def literals(a: Literal["x", "y"], b: Literal[1, "z", None, True], c: Optional[Literal["x"]], d: Literal["x"] | int):
    """Literals. Returns: nothing, and this is cut.

    Args:
        a: A.
        b: B.
        c: C.
        d: D.
    """


def containers(
    a: list[str], b: List, c: Dict[str, list[int]], d: Tuple[int, str], e: dict, f: list, g: Dict, h: Tuple
) -> Optional[list[dict[str, Any]]]:
    """Containers.

    Args:
        h: H.
        a: A.
        b: B.
        c: C.
        d: D.
        e: E.
        f: F.
        g: G.
        unused: Not an argument.

    Returns: on the same line, which is not read.
    """


def classes(a: Colour, b: Point, c: list[Row], d: "list[Point]", e: Annotated[int, "x"], f: bytes) -> None:
    """Classes.

    Args:
        a: A.
        b: B.
        c: C.
        d: D.
        e: E.
        f: F.
    """


@functools.lru_cache
def choices(a: str, b: int, c: str) -> Point:
    """Choices.

    Args:
        a: The drink (hot) (choices: ["tea ", "coffee (black)"])
        b: The size. (Choices: [1,
            2.0])
        c: Not at the end (choices: ["x"]) of the line.

    Returns:
        A point.
    """


class Shop:
    def method(self, a: str):
        """A method.

        Args:
            a: A.
        """


method = Shop().method

if __name__ == "__main__":
    import json

    from transformers.utils import get_json_schema

    functions = [nothing, plain, unions, literals, containers, classes, choices, method]
    print(json.dumps([get_json_schema(one) for one in functions], ensure_ascii=False, separators=(",", ":")))
