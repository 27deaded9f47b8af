"""Outputs in the running notebook, of which only one carries Plotly's script."""

import sys
from functools import cache
from typing import Any

from .embedded import embedded_html
from .scene import Scene


class Notebook:
    """The notebook that this kernel serves. `shell` is IPython's."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.has_plotly = False
        self.carrier: str | None = None  # the id of the cell whose output holds the script
        shell.events.register("pre_run_cell", self._notice_loss)

    def display(self, text: str, html: str, scene: Scene | None) -> None:
        """Add an output to the running cell. `text` is for consoles, which show no HTML."""
        if scene:
            # Colab puts each output on a page of its own, so there they can share nothing.
            carries = not self.has_plotly or "google.colab" in sys.modules
            html += embedded_html(scene, with_plotly=carries)
            if carries:
                self.has_plotly, self.carrier = True, self._request().get("cellId")
        # Or MathJax would take what lies between two dollar signs in column names for a formula.
        html = f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'
        self.shell.display_pub.publish({"text/plain": text, "text/html": html})

    def _request(self) -> dict[str, Any]:
        return self.shell.parent_header.get("metadata", {})

    def _notice_loss(self, _cell: Any) -> None:
        """Running the carrier again or deleting it drops the script, so the next output has it."""
        request = self._request()
        gone = [request.get("cellId"), *request.get("deletedCells", [])]
        if self.carrier and self.carrier in gone:
            self.has_plotly = False


def current_notebook() -> Notebook | None:
    """None in a script or a terminal. IPython is not needed: a notebook has imported it."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return _notebook_of(shell) if hasattr(shell, "kernel") else None


_notebook_of = cache(Notebook)
