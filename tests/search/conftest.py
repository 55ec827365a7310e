import pytest

from storage.models import Paper
from tests.support.shelf import Shelf

# Invented papers: a key, the title, the abstract, then authors, venue and year.
PAPERS = """
kelp | KelpNet: Counting Seaweed from Satellite Images | We map coastal forests with a convolutional model of colour. | Zoë Müller; Li Wei | CVPR 2021
moss | Moss-n-Fern: Growing Sparse Networks Leaf by Leaf | Pruning is replaced by growth, and optimization stays stable. | Li Wei; Anders Løvås | ICML 2019
tide | Forecasting Tides with Recurrent Diffusion Models | We present TideCast, a sampler for harbour water levels. | Maria van der Berg; Wei Li Chen | ICML 2023
text | Cheap Text-to-Image Diffusion Models | A distilled generator draws a picture from a caption in one step. | Omar J. Haddad | NeurIPS 2023
caption | Image-to-Text Diffusion Models for Radiology Reports | A decoder writes findings about chest scans. | Olga Haddad | ICLR 2024
beta | β-Mixing Bounds for Bandits | Regret under dependent rewards, and the behaviour of neighbouring arms. | Émile Durand | COLT 2017
se3 | Docking Molecules by Symmetry | An SE(3) network places ligands in pockets of proteins. | Ana Silva | ICML 2022
se2 | Steering Cars by Symmetry | An SE(2) network plans 3 routes at a time. | Ana Silva | CoRL 2022
cpp | A Tensor Library | It is written in C++ and was released as v4.4 last year. | Ken Ito | JMLR 2020
c | A Matrix Library | It is written in C and was released as v4.2 for 4 platforms. | Ken Ito | JMLR 2018
dont | Don't Trust the Leaderboard | Learning to rank systems by one number hides how they fail. | Priya Nair | ACL 2020
rank | Low Rank Adapters for Speech | Learning slows as the rank falls. | Priya Nair-Jones | NAACL 2024
chinese | 基于深度学习的图像语义分割 | 本文提出一种新的卷积网络。 | 王伟 | CCF 2021
stop | To Be or Not to Be | An essay on existence proofs. | Tom Okafor | COLT 2017
emoji | 🔥🔥 | A note on hype. | Tom Okafor | COLT 2016
yawn | You Always Want Noise | Injecting randomness helps; YAWN is always worth the noise you want. | Li Wei | ICLR 2016
"""  # noqa: E501


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """A shelf that tests only read. `library.id` maps each key above to its paper's id."""
    shelf = Shelf(tmp_path_factory.mktemp("library"))
    papers = {}
    for line in PAPERS.strip().splitlines():
        key, title, abstract, authors, source = line.split(" | ")
        venue, year = source.split()
        code_url = "https://example.org/code" if key == "text" else ""
        papers[key] = Paper(
            title=title,
            abstract=abstract,
            authors=tuple(authors.split("; ")),
            venue=venue,
            year=int(year),
            code_url=code_url,
        )
    shelf.paper = dict(zip(papers, shelf.put(*papers.values()), strict=True))
    shelf.id = {key: paper.id for key, paper in shelf.paper.items()}
    return shelf
