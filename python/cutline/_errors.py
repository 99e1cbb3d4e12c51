"""The exceptions and the warning."""

from typing import TypedDict


class _RemedyText(TypedDict):
    text: str


class Remedy(_RemedyText, total=False):
    """One way to mend an error or a warning.

    `options` are keywords to pass in place of the given ones. `asks` are those whose value a person must choose.
    """

    options: dict[str, object]
    asks: dict[str, str]


class Error(Exception):
    """Why a run failed. What doesn't apply is None.

    `code` is a stable name such as "not_a_number". `line` is the line of a file, or the row of a
    frame, from 1. `hint` has the `remedies` in one sentence.
    """

    def __init__(
        self,
        message: str,
        code: str,
        file: str | None = None,
        line: int | None = None,
        column: str | None = None,
        value: str | None = None,
        hint: str | None = None,
        remedies: list[Remedy] | None = None,
    ) -> None:
        # With every argument passed on, the exception survives pickling.
        super().__init__(message, code, file, line, column, value, hint, remedies)
        self.message = message
        self.code = code
        self.file = file
        self.line = line
        self.column = column
        self.value = value
        self.hint = hint
        self.remedies = remedies or ([Remedy(text=hint)] if hint else [])

    def __str__(self) -> str:
        return f"{self.message}\n  hint: {self.hint}" if self.hint else self.message


class FileError(Error):
    """A file could not be read or written, or changed during the run."""


class UsageError(Error):
    """The options make no sense, or don't fit the input."""


class DataError(Error):
    """The data is bad, or past a limit."""


class NoSplitError(Error):
    """No group can be split."""


class ResultWarning(UserWarning):
    """The run succeeded, but its result may be wrong. `code` is that of the summary's note, such as "many_zeros"."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"
