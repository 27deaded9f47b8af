"""A scene as a piece of HTML for a notebook's output. embedded.js unpacks and draws it."""

import json
from uuid import uuid4

from .assets import PLOTLY_FILE, asset, packed, packed_plotly
from .scene import Scene
from .standalone import PLOTLY_SLOT, bare_html

# It stays if scripts do not run, which is so in a notebook from someone else.
NOT_TRUSTED = "To see the charts, trust this notebook or run this cell again."


def embedded_html(scene: Scene, with_plotly: bool) -> str:
    """Without Plotly's script, it uses the copy that another output has given the browser."""
    output = {
        "id": f"descent-lab-{uuid4().hex}",
        "page": packed(bare_html(scene).encode()),
        "slot": PLOTLY_SLOT,
        "plotlyName": PLOTLY_FILE,
        "plotly": packed_plotly() if with_plotly else None,
    }
    # The braces keep the script's names out of the notebook's page. No user's text is unpacked.
    script = f"{{\n{asset('unpack.js')}{asset('embedded.js')}\nembed({json.dumps(output)});\n}}"
    return f'<div id="{output["id"]}"><i>{NOT_TRUSTED}</i></div><script>{script}</script>'
