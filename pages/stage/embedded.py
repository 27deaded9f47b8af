"""A scene as a piece of HTML for a notebook's output. embedded.js unpacks and draws it."""

import gzip
import json
from base64 import b64encode
from functools import cache
from uuid import uuid4

from .assets import PLOTLY_FILE, asset, plotly_script
from .scene import Scene
from .standalone import PLOTLY_SLOT, bare_html

# It stays if scripts do not run, which is so in a notebook from someone else.
NOT_TRUSTED = "To see the charts, trust this notebook or run this cell again."


def embedded_html(scene: Scene, with_plotly: bool) -> str:
    """Without Plotly's script, it uses the copy that another output has given the browser."""
    output = {
        "id": f"descent-lab-{uuid4().hex}",
        "page": _packed(bare_html(scene).encode()),
        "slot": PLOTLY_SLOT,
        "plotlyName": PLOTLY_FILE,
        "plotly": _packed_plotly() if with_plotly else None,
    }
    # The braces keep the script's names out of the notebook's page. No user's text is unpacked.
    script = f"{{\n{asset('embedded.js')}\nembed({json.dumps(output)});\n}}"
    return f'<div id="{output["id"]}"><i>{NOT_TRUSTED}</i></div><script>{script}</script>'


def _packed(content: bytes) -> str:
    return b64encode(gzip.compress(content, compresslevel=6)).decode()


@cache
def _packed_plotly() -> str:
    return _packed(plotly_script())
