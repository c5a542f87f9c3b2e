"""A bot in the page's sandbox."""

from __future__ import annotations

import builtins
import json
import linecache
import os
import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import NoReturn

from botlib.answers import Answers

FILE_NAME = "bot.py"


def no_input(*_: object) -> NoReturn:
    raise RuntimeError("a bot in the page cannot ask for input. A constant in capitals gets a slider.")


class SandboxedBot:
    """`load` and `answer` give nothing, or else an exception as JSON with its `message` and its `lines`."""

    def __init__(self, code: str, write: Callable[[str], object], has_library: bool) -> None:
        sys.modules["bot"] = ModuleType("bot")
        sys.modules["bot"].__file__ = os.path.abspath(FILE_NAME)
        self._code, self._names = code, vars(sys.modules["bot"])
        self._answers = Answers(self._names, write, has_library)
        vars(builtins)["input"] = no_input
        linecache.cache[FILE_NAME] = len(code), None, code.splitlines(keepends=True), FILE_NAME

    def load(self) -> str | None:
        return self._attempt(lambda: exec(compile(self._code, FILE_NAME, "exec", dont_inherit=True), self._names))

    def answer(self, text: str) -> str | None:
        return self._attempt(lambda: self._answers.answer(json.loads(text)))

    def tune(self, name: str, value: float) -> None:
        self._names[name] = value

    def _attempt(self, work: Callable[[], None]) -> str | None:
        try:
            work()
        except BaseException as error:
            told = traceback.TracebackException.from_exception(error, lookup_lines=False)
            lines = [frame.lineno for frame in reversed(told.stack) if frame.filename == FILE_NAME]
            if isinstance(error, SyntaxError) and error.filename == FILE_NAME:
                lines.insert(0, error.lineno)
            # The indented lines repeat the code, which the editor shows.
            message = "".join(line for line in told.format_exception_only() if not line.startswith(" "))
            return json.dumps({"message": message.strip(), "lines": lines[:1]})
        return None
