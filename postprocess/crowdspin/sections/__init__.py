"""One module (or package) for each command, named after it.

It defines `describe(result: Result, section: Section) -> None`, and may define
`combine(results: list[Result], section: Section) -> None` for what several results share.
"""
