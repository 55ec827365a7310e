import pytest


@pytest.fixture
def real_abstracts(shared):
    """The owner's untitled abstracts, as written."""
    files = sorted((shared / "papers").glob("*.txt"))
    abstracts = [block for file in files for block in file.read_text(encoding="utf-8").split("\n\n")[1:]]
    assert abstracts
    return abstracts
