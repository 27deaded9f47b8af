"""axe-core finds nothing serious in our own markup. Streamlit's widgets are not ours to mend."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

OUR_MARKUP = ".dl-stage, .dl-text"
PAGES = {
    "lab": "/",
    "race": "/race",
    "check": "/check",
    "lesson": "/lessons?lesson=flat-curve",
}


def serious_faults(page):
    """One line for each element that breaks a rule: the rule, the markup, and what is wrong."""
    results = Axe().run(page, OUR_MARKUP).response
    assert results["passes"], "axe found nothing to check"
    return [
        f"{rule['id']}: {node['html']} {node['failureSummary']}"
        for rule in results["violations"]
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]


@pytest.mark.parametrize("path", PAGES.values(), ids=PAGES)
def test_nothing_serious_is_found_in_light_or_dark(visit, path):
    visitor, faults = visit(path), []
    for scheme in ("light", "dark"):  # in one tab, because loading takes longer than checking
        visitor.page.emulate_media(color_scheme=scheme)
        expect(visitor.page.get_by_test_id("stApp")).to_have_css("color-scheme", scheme)
        visitor.settle()
        faults += [f"{scheme}, {fault}" for fault in serious_faults(visitor.page)]
    assert not faults, "\n".join(faults)
