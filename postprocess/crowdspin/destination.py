"""Where a report goes. It replaces an earlier report's files, and nobody else's."""

import hashlib
from pathlib import Path

from .errors import InputError
from .files import require_writable_folder, write_whole

_PAGE_MARK = b'<meta name="generator" content="crowdspin-report">'
_LEDGER = ".crowdspin-report"  # The checksum of each file that a report put in the folder.


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Destination:
    """PAGE.html and the folder PAGE-files."""

    def __init__(self, page: Path, overwrite: bool, inputs: list[Path]) -> None:
        if page.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--output {page}: the page's name must end in .html")
        require_writable_folder(page)
        self.page = page
        self.folder = page.with_name(f"{page.stem}-files")
        self._overwrite = overwrite
        self._inputs = inputs
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is in the way of the figures; choose another --output")
        if page.exists() and _PAGE_MARK not in page.read_bytes()[:200]:
            self._refuse_to_replace(page)

    def _refuse_to_replace(self, path: Path) -> None:
        if any(source.exists() and path.samefile(source) for source in self._inputs):
            raise InputError(f"{path} is one of the results; choose another --output")
        if not self._overwrite:
            raise InputError(f"{path} exists, and is not as an earlier report left it; move it, "
                             "choose another --output or add --overwrite")

    def _untouched_files(self) -> set[str]:
        ledger = self.folder / _LEDGER
        if not ledger.is_file():
            return set()
        lines = set(ledger.read_text("utf-8", "replace").splitlines())
        names = {line.partition("  ")[2] for line in lines}
        return {path.name for path in self.folder.iterdir() if path.name in names and path.is_file()
                and f"{_checksum(path.read_bytes())}  {path.name}" in lines}

    def write(self, page: bytes, files: dict[str, bytes]) -> None:
        ours = self._untouched_files()
        for name in sorted(files.keys() - ours):
            if (self.folder / name).exists():
                self._refuse_to_replace(self.folder / name)
        for name in ours:
            (self.folder / name).unlink()
        if files:
            self.folder.mkdir(exist_ok=True)
            ledger = "".join(f"{_checksum(content)}  {name}\n" for name, content in files.items())
            for name, content in {_LEDGER: ledger.encode(), **files}.items():
                (self.folder / name).unlink(missing_ok=True)  # A link here must not be followed.
                write_whole(self.folder / name, content)
        write_whole(self.page, page)
