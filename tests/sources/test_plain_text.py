import textwrap

import pytest

from bot.sources.headings import parse_heading
from bot.sources.reading import SourceError
from storage.models import Record
from tests.support.readings import ABSTRACT, only, read, skipped_lines, titles

OTHER = "Naïve Bayes is “simple” – and we show that it is also enough."
PLAIN = f"ICML 2026 Papers\n\n{ABSTRACT}\n\n{OTHER}\n"
LONG = " ".join([ABSTRACT] * 5)


@pytest.mark.parametrize(
    "saved",
    [
        *(
            PLAIN.encode(encoding)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")
        ),
        PLAIN.encode().replace("–".encode(), b"\x96"),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\n\r", "\r\r\n", " \n\n\t\n")),
        PLAIN.replace(ABSTRACT, textwrap.fill(ABSTRACT, 72)),
        PLAIN.replace("Papers\n\n", "Papers\n"),
        PLAIN.replace("Papers\n", "Papers\n======\n"),
        PLAIN.replace("\n\nNa", "\n---\nNa"),
        f"# {PLAIN}",
        f"```text\n{PLAIN}```\n",
    ],
    ids=lambda _: "",
)
def test_however_it_is_saved_the_papers_are_the_same(saved):
    reading = read(saved)
    assert reading.records == [Record(abstract=text, venue="ICML", year=2026) for text in (ABSTRACT, OTHER)]
    assert not reading.problems


def test_a_missing_heading_invents_nothing():
    assert only(ABSTRACT) == Record(abstract=ABSTRACT)


@pytest.mark.parametrize(
    ("line", "stated"),
    [
        ("Accepted Papers – ICLR 2024", ("ICLR", 2024)),
        ("NeurIPS'25 orals", ("NeurIPS", 2025)),
        ("icml2026 papers (part 2)", ("ICML", 2026)),
        ("Conference on Robot Learning 2024 Papers", ("Conference on Robot Learning", 2024)),
        ("January 2026 Papers", ("", 2026)),
        ("LLM Papers", ("", None)),
        ("The NeurIPS 2023 Efficiency Challenge", None),
        ("List Decoding", None),
    ],
)
def test_headings(line, stated):
    assert parse_heading(line) == stated


def test_a_later_heading_takes_over():
    reading = read(f"{PLAIN}\nOrals\n\n{ABSTRACT}\n\nICLR 2025\n\n{OTHER}")
    assert [record.venue for record in reading.records] == ["ICML", "ICML", "ICML", "ICLR"]


@pytest.mark.parametrize(
    "layout",
    [
        "{title}\n{authors}\n{abstract}",
        "{title}\n{authors}\n\n{wrapped}",
        "{title}\n\n{authors}\n\nAbstract\n\n{wrapped}",
        "1. {title}\nAuthors: {authors}\n{wrapped}",
        "## {title}\n\n*{authors}*\n\n{abstract}",
        "Title: {title}\nAuthors: {authors}\nAbstract: {wrapped}",
        "**Title:** {title}\n\n**Author(s):** {authors}\n\n**Abstract:**\n{abstract}",
        "AUTHORS: {authors}\nTITLE: {title}\nABSTRACT: {abstract}\nKeywords: tokens",
    ],
)
def test_titled_blocks(layout):
    title = "Are all tokens needed? Thinner attention"
    block = layout.format(
        title=title, authors="Ann Lee, Bo Chen", abstract=ABSTRACT, wrapped=textwrap.fill(ABSTRACT)
    )
    reading = read(f"{block}\n\n{block}\n")
    found = [(record.title, record.authors, record.abstract) for record in reading.records]
    assert found == [(title, ("Ann Lee", "Bo Chen"), ABSTRACT)] * 2
    assert not reading.problems


def test_a_wrapped_title_is_one_title():
    title = "Dropping Tokens Early: Thinner Attention for Very Long Inputs Without Any Retraining"
    assert only(f"{textwrap.fill(title)}\n{textwrap.fill(ABSTRACT)}").title == title


def test_a_sentence_a_line_is_not_a_title():
    assert only(ABSTRACT.replace(". ", ".\n")) == Record(abstract=ABSTRACT)


def test_abstracts_one_a_line_stay_apart():
    assert len(read("\n".join([LONG] * 3)).records) == 3


def test_doubtful_readings_are_reported():
    second_paragraph = read(f"Title: Thinner\nAbstract: {ABSTRACT}\n\n{OTHER}")
    assert [record.abstract for record in second_paragraph.records] == [f"{ABSTRACT}\n\n{OTHER}"]
    assert [(problem.line, problem.skipped) for problem in second_paragraph.problems] == [(4, False)]

    unknown_heading = read(f"Things I liked\n\n{LONG}\n\n{LONG}")
    assert titles(unknown_heading) == ["", ""]
    assert "read as a heading" in unknown_heading.problems[0].message

    assert skipped_lines(read(f"{PLAIN}\nTODO\n")) == [7]


def test_a_markdown_list_of_titles():
    reading = read(
        "# Reading list\n\n- [Thinner](https://example.org/a)\n- Graph kernels https://example.org/b\n",
        "a.md",
    )
    found = [(record.title, record.url) for record in reading.records]
    assert found == [("Thinner", "https://example.org/a"), ("Graph kernels", "https://example.org/b")]


@pytest.mark.parametrize("name", ["ids.txt", "ids.csv", "ids.list"])
def test_a_list_of_ids_and_links(name):
    lines = [
        "arxiv_id",
        "2401.01230v2 for Tuesday",
        "# a comment",
        "- https://doi.org/10.1234/ABC",
        "https://example.org/page",
        "https://openreview.net/forum?id=aB3dE5fG7h",
    ]
    reading = read("\n".join(lines), name)
    assert reading.records == [
        Record(arxiv_id="2401.01230"),
        Record(doi="10.1234/abc"),
        Record(openreview_id="aB3dE5fG7h"),
    ]
    assert skipped_lines(reading) == [5]


def test_pubmed_text_for_reading_says_what_to_save_instead():
    with pytest.raises(SourceError, match='"PubMed" or CSV'):
        read(f"1. Nature. 2020;5:1.\n\nA study.\n\n{ABSTRACT}\n\nPMID: 123\n")
