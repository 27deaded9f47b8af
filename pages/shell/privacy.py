"""Keeps two promises that the libraries' defaults break: no upload on disk, and nobody contacted.

Neither library has a setting for this, so their attributes are replaced.
"""

from starlette.formparsers import MultiPartParser
from streamlit import net_util

NEVER_SPOOL = 0  # as the size past which an upload moves to a temporary file


def keep_private() -> None:
    """Call once, before the first request."""
    _replace(MultiPartParser, "spool_max_size", NEVER_SPOOL)  # Streamlit still limits the size
    # Streamlit compares a foreign origin with this computer's addresses, and looks outside for
    # them. A page that was served from one of them is not foreign, so nothing is lost.
    _replace(net_util, "get_external_ip", lambda: None)
    _replace(net_util, "get_internal_ip", lambda: None)


def _replace(owner: object, name: str, value: object) -> None:
    getattr(owner, name)  # raises if the library has renamed it; setting it would do nothing
    setattr(owner, name, value)
