import pytest

from bot.sources.authors import authors_of


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Ann Lee, Bo Chen and Di Wu", "Ann Lee|Bo Chen|Di Wu"),
        ("Ann Lee, Bo Chen, and\xa0Di Wu.", "Ann Lee|Bo Chen|Di Wu"),
        ("Ann Lee, Bo Chen", "Ann Lee|Bo Chen"),
        ("Lee, Ann", "Ann Lee"),
        ("Lee, Ann; van der Berg, Jan; ", "Ann Lee|Jan van der Berg"),
        ("Lee, Ann and García Márquez, José Luis", "Ann Lee|José Luis García Márquez"),
        ("Lee, Ann, Bo Chen, and Di Wu", "Ann Lee|Bo Chen|Di Wu"),
        ("Lee, A., Chen, B. K., & Wu, D.", "A. Lee|B. K. Chen|D. Wu"),
        ("Lee A.B., van Dam C.", "A.B. Lee|C. van Dam"),
        ("Lee AB, Chen B, Wu DK.", "AB Lee|B Chen|DK Wu"),
        ("Lee, Ann (57202138757); Chen, Bo (7402220509)", "Ann Lee|Bo Chen"),
        ("Ann Lee (MIT, USA), Bo Chen (Lab (East))", "Ann Lee|Bo Chen"),
        ("Ann Lee1, Bo Chen2,3", "Ann Lee|Bo Chen"),
        ("<b>Ann Lee, Bo Chen</b>", "Ann Lee|Bo Chen"),
        ("Ann Lee ⋅ Bo Chen|Di Wu", "Ann Lee|Bo Chen|Di Wu"),
        ("Ann Lee\nBo Chen", "Ann Lee|Bo Chen"),
        ("Ann Lee, Bo\n  Chen, Di Wu", "Ann Lee|Bo Chen|Di Wu"),
        ("Sam Hill, Jr., Ann Lee", "Sam Hill Jr.|Ann Lee"),
        ("Jo M&uuml;ller, Ann Lee", "Jo M&uuml;ller|Ann Lee"),
        ("Ann Lee, Jo Ren&eacute;", "Ann Lee|Jo Ren&eacute;"),
        ("Ann Lee et al.", "Ann Lee"),
        ("Ann Lee and 3 others", "Ann Lee"),
        ("Ann Lee, PhD, +3 authors, Bo Chen", "Ann Lee|Bo Chen"),
        ("Ann Lee, Ravi and Bo Chen", "Ann Lee|Ravi|Bo Chen"),
        ("张三 李四 王五", "张三|李四|王五"),
        ("Food and Drug Administration", "Food and Drug Administration"),
        ("['Lee, Ann', \"O'Neil, Pat\"]", "Ann Lee|Pat O'Neil"),
        (["Aditya K", "Ann Lee"], "Aditya K|Ann Lee"),
        (["Mistral AI"], "Mistral AI"),
        (
            [{"given": "Jan", "non-dropping-particle": "van", "family": "Dam"}, {"literal": "NIH"}],
            "Jan van Dam|NIH",
        ),
        ([["Hill", "Sam", "Jr", "MIT"]], "Sam Hill Jr"),
        ({"author": {"text": "Wei Li 0001"}}, "Wei Li"),
    ],
)
def test_names_come_out_given_first(written, names):
    warnings = []
    assert authors_of(written, warnings) == tuple(names.split("|"))
    assert not warnings


def test_single_words_between_commas_are_ambiguous_and_say_so():
    warnings = []
    assert authors_of("Lee, Ann, Chen, Bo", warnings) == ("Lee", "Ann", "Chen", "Bo")
    assert "put ; between authors" in warnings[0]
