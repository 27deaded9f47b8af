"""Make the README's animation by filming the real app: the stall, and then its Fix.

With the `test` extra installed, run this in the checkout: python -m docs.make_animation
"""

from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import FloatRect, Page

from tests.browser.visitor import Visitor
from tests.serving import chromium, serve

OUTPUT = Path(__file__).with_name("stall.gif")
MAX_BYTES = 600_000
WIDTH = 860
MARGIN = 6
COLORS = 200
FRAME_MS = 100  # the stage plays at most this much time in one frame
PAUSE_MS = 2500  # on each run's last picture

# Screenshots are slow, so the film is made frame by frame. After this, the page's
# animations move only when `advance(ms)` is called.
HOLD_FRAMES = """() => {
  const [cancel, waiting] = [cancelAnimationFrame, new Map()];
  let [now, lastId] = [performance.now(), 1e9];
  window.requestAnimationFrame = (draw) => (waiting.set(++lastId, draw), lastId);
  window.cancelAnimationFrame = (id) => waiting.delete(id) || cancel(id);
  window.advance = (ms) => {
    now += ms;
    for (const [id, draw] of [...waiting]) if (waiting.delete(id)) draw(now);
  };
}"""
Frame = tuple[Image.Image, int]  # a picture, and its time on screen in milliseconds


def photograph(page: Page, clip: FloatRect) -> Image.Image:
    """The stage, at the animation's width."""
    picture = Image.open(BytesIO(page.screenshot(clip=clip))).convert("RGB")
    size = (WIDTH, round(picture.height * WIDTH / picture.width))
    return picture.resize(size, Image.Resampling.LANCZOS)


def film(page: Page, clip: FloatRect, speed: int) -> list[Frame]:
    """The run that is playing, until it ends."""
    frames = []
    while page.get_by_role("button", name="Pause").count():
        frames.append((photograph(page, clip), FRAME_MS))
        for _ in range(speed):
            page.evaluate("ms => advance(ms)", FRAME_MS)
    return [*frames, (photograph(page, clip), PAUSE_MS)]


def record() -> list[Frame]:
    """Play the opening run, press Fix, and watch the new run play itself."""
    with serve() as server, chromium() as browser:
        visitor = Visitor(browser.new_context(), server.url)
        page = visitor.page
        clip = visitor.stage.bounding_box()  # measured once, so that all frames have one size
        assert clip
        clip["x"], clip["width"] = clip["x"] - MARGIN, clip["width"] + 2 * MARGIN
        clip["y"], clip["height"] = clip["y"] - MARGIN, clip["height"] + MARGIN
        page.emulate_media(reduced_motion="no-preference")
        page.evaluate(HOLD_FRAMES)
        visitor.press("Space")
        stall = film(page, clip, speed=5)

        before = visitor.stage.get_attribute("data-scene")
        page.get_by_role("button", name="Fix:").dispatch_event("click")
        undo = page.get_by_role("button", name="Undo")

        def is_fixed() -> bool:
            page.evaluate("advance(0)")
            return bool(undo.count()) and visitor.stage.get_attribute("data-scene") != before

        visitor.until(is_fixed, "the new run is drawn")
        return [*stall, *film(page, clip, speed=2)]


def save(frames: list[Frame]) -> None:
    """All frames share one palette, so that the file stores only what changes between them."""
    pictures, durations = zip(*frames, strict=True)
    ends = [picture for picture, duration in frames if duration == PAUSE_MS]
    sheet = Image.new("RGB", (WIDTH * len(ends), ends[0].height), "white")
    for i, picture in enumerate(ends):
        sheet.paste(picture, (WIDTH * i, 0))
    palette = sheet.quantize(COLORS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(OUTPUT, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    save(record())
    size = OUTPUT.stat().st_size
    print(f"{OUTPUT.name}: {size:,} bytes")
    if size > MAX_BYTES:
        raise SystemExit(f"That is over {MAX_BYTES:,} bytes. Lower WIDTH or COLORS.")
