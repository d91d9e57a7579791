"""The one error that users see."""


class BadInput(ValueError):
    """Something the user gave us cannot be used. The message is one line that names the cause.

    A message that names a JSON key, a path or a command comes with `words` for a page to show in its place.
    """

    def __init__(self, message: str, words: str | None = None) -> None:
        super().__init__(message)
        self.words = words or message
