import re

from playwright.sync_api import expect

from tests.serving import serve


def test_learning_rate_by_deep_link_on_a_fresh_server(visit):
    with serve() as fresh:
        rates = visit("/learning-rate", fresh.url)
        expect(rates.headline).to_contain_text("None of 100 rates converges")
        rates.pick("Scaling", "Standard")
        expect(rates.headline).to_contain_text("rates converge")
        rates.settle()
        before = rates.pictures()
        sent = len(rates.traffic.sent)
        rates.page.mouse.move(*rates.point(0, 1e-4, 1e5))
        rates.page.mouse.down()
        rates.page.mouse.move(*rates.point(0, 2, 1e5), steps=10)
        rates.page.mouse.up()
        expect(rates.position).to_contain_text("diverged")
        rates.settle()
        assert rates.pictures()[2:] != before[2:]
        assert len(rates.traffic.sent) == sent > 0
        rate = re.search(r"rate (\S+):", rates.position.inner_text())[1]
        rates.click("Use in the Lab")
        expect(rates.box("Learning rate")).to_have_value(rate)
        expect(rates.headline).to_contain_text("Diverged")


def test_race_by_deep_link_on_a_fresh_server(visit):
    with serve() as fresh:
        race = visit("/race", fresh.url)
        standings = race.page.locator(".dl-table tbody tr")
        expect(standings).to_have_text(
            [re.compile(word) for word in ["Converged"] * 2 + ["Stalled"] * 2]
        )
        race.pick("Race", "Batch vs mini-batch vs SGD")
        race.click("Passes over the data")
        race.sees("Passes to converge")
        race.click("Change the entrants")
        race.click("Add an entrant")
        expect(standings).to_have_count(4)
        race.box("Rate").first.fill("5")
        race.box("Rate").first.press("Enter")
        expect(standings.last).to_contain_text("Diverged")


def test_scaling_side_by_side_and_the_morph(visit):
    scaling = visit("/scaling")
    expect(scaling.row("w0")).to_have_text("w0 (intercept)81.1513,29013,290")
    expect(
        scaling.page.get_by_role("row", name=re.compile(r"Standard 1\S* 1\S* 8 1"))
    ).to_be_attached()
    scaling.click("Both axes to the same scale")
    scaling.page.wait_for_function("document.querySelector('.dl-plot').layout.yaxis.scaleanchor")
    morph = scaling.page.locator(".st-key-morph_stage")
    expect(morph.get_by_role("row").last).to_contain_text("Stalled")
    morph.get_by_role("slider").press("End")
    expect(morph.get_by_role("row").last).to_have_text("At this scaling11Converged")


def test_the_saddle_and_a_click_that_snaps_to_its_line(visit):
    saddle = visit("/saddle")
    expect(saddle.headline).to_contain_text("saddle (0.9014, 0) with MSE 2.2646")
    saddle.page.mouse.click(*saddle.point(1, -1.4, 0.04))
    expect(saddle.headline).to_contain_text("saddle (-0.9014, 0)")
    saddle.settle()
    saddle.type("Start", "1.5, 1e-9")
    expect(saddle.headline).to_contain_text("after staying near the saddle")


def test_a_click_on_the_map_of_rate_against_beta_opens_that_run(visit):
    rates = visit("/learning-rate?data=penguins&optimizer=momentum")
    rates.page.get_by_role("tab", name="Rate against β").click()
    plot = rates.page.locator(".st-key-map_stage .dl-plot")
    expect(plot.locator(".heatmaplayer image")).to_be_attached()
    plot.scroll_into_view_if_needed()
    rates.settle()
    place = """plot => {
        const { xaxis: x, yaxis: y } = plot._fullLayout, box = plot.getBoundingClientRect();
        return [box.left + x._offset + x.c2p(0.3), box.top + y._offset + y.c2p(0.3)];
    }"""
    rates.page.mouse.click(*plot.evaluate(place))
    expect(rates.box("Learning rate")).to_have_value(re.compile(r"0\.(2[7-9]|3[0-3])"))
    expect(rates.box("Momentum β")).to_have_value("0.3")
