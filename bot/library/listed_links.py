"""Files that only name papers, by id or link. Such papers are fetched once, after the file is loaded."""

from collections.abc import Sequence

from bot.text.identifiers import Identifier, identifier_url
from bot.text.tidy import tidy
from storage.catalog import Catalog, SourceKey
from storage.models import Record


def with_known_links(
    catalog: Catalog, key: SourceKey, records: Sequence[Record]
) -> tuple[list[Record], tuple[str, ...]]:
    """The records, with bare ids replaced by what was fetched for them; and the links still to fetch."""
    described = [record for record in records if record.title or record.abstract]
    if len(described) == len(records):
        return described, ()
    fetched = {link: stored.record for stored in catalog.records_of(key) for link in _links(stored.record)}
    named = [
        link for record in records if not (record.title or record.abstract) for link in _links(record)[:1]
    ]
    pending = tuple(dict.fromkeys(link for link in named if link not in fetched))
    return described + [fetched[link] for link in named if link in fetched], pending


def _links(record: Record) -> list[str]:
    paper = tidy(record)
    identifiers = (
        Identifier("arxiv", paper.arxiv_id),
        Identifier("doi", paper.doi),
        Identifier("openreview", paper.openreview_id),
    )
    return [identifier_url(identifier) for identifier in identifiers if identifier.value]
