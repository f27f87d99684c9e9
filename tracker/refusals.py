class Refused(Exception):
    """A stable code for programs, and a sentence that tells a person what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
