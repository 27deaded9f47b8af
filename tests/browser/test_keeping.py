"""What a visitor made outlasts a reload and a restart."""

from playwright.sync_api import expect

from tests.serving import serve


def test_scenes_and_the_first_action_outlast_a_restart(visit):
    with serve() as first:
        lab = visit("/?data=three-points&view=export", first.url)
        lab.click("Pin this run")
        lab.type("Question for the room", "Kept?")
        lab.click("Save this view as a scene")
    with serve(port=int(first.url.rpartition(":")[2])):
        lab.sees("The connection was renewed")
        lab.sees("no longer has the pinned run")
        lab.sees("Download lesson (1 scene)")
        lab.box("Learning rate").fill("0.5")
        lab.box("Learning rate").press("Enter")
        expect(lab.headline).to_contain_text("Diverged")
        lab.page.reload()
        lab.sees("Download lesson (1 scene)")


def test_a_title_needs_no_enter_and_a_table_needs_consent(visit):
    lab = visit("/?view=export")
    lab.upload("x,y\n1,2\n2,4\n3,987654\n")
    lab.click("Save this view as a scene")
    lab.box("Lesson title").fill("Week 9")
    plain = lab.download("Download lesson")
    assert b'title = "Week 9"' in plain
    assert b"[tables]" not in plain
    lab.click("Put my tables in the lesson file")
    assert b"[tables]" in lab.download("Download lesson")
    assert "[tables]" not in lab.page.evaluate("JSON.stringify(localStorage)")


def test_a_links_step_survives_reload_and_back(visit):
    lab = visit("/?data=three-points&step=7")
    lab.page.reload()
    expect(lab.position).to_contain_text("step 7 of")
    lab.settle()
    lab.click("Saddle")
    lab.page.go_back()
    expect(lab.position).to_have_text("step 7 of 100")


def test_a_message_is_in_view_however_far_the_page_is_scrolled(visit):
    lab = visit("/?view=log&steps=oops")
    lab.page.get_by_text("Each row at step").scroll_into_view_if_needed()
    expect(lab.alert).to_be_in_viewport()
    lab.click("Close")
    expect(lab.alert).to_have_count(0)
