"""What arrives late, as it does on a busy computer, undoes nothing that came after it."""

from playwright.sync_api import expect

from pages.stage.assets import module_file
from pages.stage.scene import Scene, to_json

KEEP_THE_NEXT_REQUEST = """() => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (frame) {
    const copy = frame.slice();
    window.sendAgain ??= () => send.call(this, copy);
    send.call(this, frame);
  };
}"""
DRAG_UNHEARD_TO_THE_END = """async (slider) => {
  const send = WebSocket.prototype.send;
  await new Promise((dropped) => {
    WebSocket.prototype.send = dropped;
    slider.dispatchEvent(new Event("pointerdown"));
    slider.value = slider.max;
    slider.dispatchEvent(new Event("input"));
  });
  WebSocket.prototype.send = send;
}"""
MOUNT_TWICE_THEN_UNMOUNT = """async ([file, scene]) => {
  const mount = (await import(new URL(file, location.href))).default;
  const parentElement = document.body.appendChild(document.createElement("div"));
  const component = { data: new TextEncoder().encode(scene), parentElement };
  const stages = () => new Promise((done) => setTimeout(() => done(parentElement.children.length)));
  const [overtaken, latest] = [mount(component), mount(component)];
  overtaken();
  const whileMounted = await stages();
  parentElement.remove();
  latest();
  return [whileMounted, await stages()];
}"""


def test_a_request_that_holds_the_boxs_old_rate_does_not_bring_it_back(visit):
    lab = visit("/?data=ames&scaling=standard&rate=0.1&steps=100")
    lab.page.evaluate(KEEP_THE_NEXT_REQUEST)
    lab.click("Weights")
    lab.page.get_by_role("slider", name="rate").press("ArrowRight")
    expect(lab.box("Learning rate")).not_to_have_value("0.1")
    lab.click("Why")
    rate = lab.box("Learning rate").input_value()
    lab.page.evaluate("sendAgain()")
    lab.until(lambda: lab.link.get("view") == ["weights"], "the late request is answered")
    assert lab.link["rate"] == [rate]


def test_a_box_keeps_the_focus_when_its_own_entry_is_tidied(visit):
    lab = visit("/?data=three-points")
    lab.type("Learning rate", "0,05")
    expect(lab.box("Learning rate")).to_have_value("0.05")
    expect(lab.box("Learning rate")).to_be_focused()


def test_a_scene_that_is_overtaken_does_not_take_the_stage_with_it(visit):
    arguments = [module_file(), to_json(Scene("empty", []))]
    assert visit().page.evaluate(MOUNT_TWICE_THEN_UNMOUNT, arguments) == [1, 0]


def test_a_family_that_arrives_in_mid_drag_shows_the_rate_that_is_held(visit):
    lab = visit()
    slider = lab.page.get_by_role("slider", name="rate")
    slider.evaluate(DRAG_UNHEARD_TO_THE_END)
    slider.focus()  # which asks for the family
    expect(lab.stage.locator(".dl-dial")).not_to_have_attribute("data-family", "")
    expect(lab.headline).to_contain_text("Diverged")
