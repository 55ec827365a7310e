"""Where each online service is found."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Addresses:
    """Base addresses: a scheme, a host and perhaps a prefix, which the service's own paths follow.

    The setting for field `x` is `PAPERDAY_<X>_URL`.
    """

    arxiv: str = "https://export.arxiv.org"
    arxiv_rss: str = "https://rss.arxiv.org"
    crossref: str = "https://api.crossref.org"
    openreview: str = "https://api2.openreview.net"
    openreview_v1: str = "https://api.openreview.net"
    hf: str = "https://huggingface.co"
    pmlr: str = "https://proceedings.mlr.press"
    icml: str = "https://icml.cc"
    neurips: str = "https://neurips.cc"
    iclr: str = "https://iclr.cc"


def setting_name(field: str) -> str:
    return f"PAPERDAY_{field.upper()}_URL"
