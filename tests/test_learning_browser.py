"""A queue that decisions re-rank, in a real browser."""

from playwright.sync_api import expect
from test_desk_browser import SLOW_SERVER, desk, discovered, home, stored  # noqa: F401

from benchmarks import browser as b

LINES = """table => [...table.tBodies[0].rows].map(line => ({
    name: line.cells[1].innerText.replace(/[↑↓]/, "") + line.querySelector("input").ariaLabel,
    isOpen: !line.querySelector(".badge"),
    isInHand: line.ariaSelected === "true",
}))"""
NEXT_FEW = 5


def lines(page):
    return page.get_by_role("table", name="Suggestions").evaluate(LINES)


def from_hand(page):
    """The row in hand and the open rows after it."""
    shown = lines(page)
    position = [line["isInHand"] for line in shown].index(True)
    return [shown[position]["name"], *(line["name"] for line in shown[position + 1 :] if line["isOpen"])]


def test_rows_near_the_hand_never_move_and_none_is_skipped_while_two_curators_teach(chromium, home):  # noqa: F811
    with b.server(home, command=SLOW_SERVER) as url:
        page, colleague = desk(chromium, url), desk(chromium, url, "?search=synap", curator="two")
        in_runs_order = from_hand(page)
        passed_over = []
        for key in "aj1a7xjad5aaxjaa1xaj":
            before = from_hand(page)
            passed_over += before[:1] if key == "j" else []
            page.keyboard.press(key, delay=200)
            assert from_hand(page)[:NEXT_FEW] == before[1 : NEXT_FEW + 1]
        b.wait_until_saved(page)
        page.locator(".moved.up").first.wait_for()

        before = from_hand(page)
        colleague.keyboard.type("aaaaaa", delay=100)
        b.wait_until_saved(colleague)
        expect(page.locator("tbody tr", has_text="synap").filter(has=page.locator(".up")).first).to_be_attached()
        page.reload()
        page.locator("#support").wait_for()
        after = from_hand(page)
        assert after[: NEXT_FEW + 1] == before[: NEXT_FEW + 1] and after != before
        assert set(after[:30]) - set(in_runs_order[:60])
        assert [line["name"] for line in lines(page) if line["isOpen"]] == passed_over + after

        page.locator("tr:has(.moved.up)", has_text="synap").last.click()
        expect(page.locator(".why-moved")).to_contain_text("Decisions moved this up, from rank")
        expect(page.locator(".why-moved")).to_contain_text("accepting")
        expect(page.locator("tr[aria-selected=true]")).to_be_in_viewport()
        lifted, rank = b.row_in_hand(page), page.locator("tr[aria-selected=true] td.number").first.inner_text()
        page.keyboard.press("d")
        b.wait_until_saved(page)
        assert stored(home, "rank")[lifted] == (rank.removeprefix("↑"),)

        page.get_by_text("Learn", exact=True).click()
        expect(page.locator(".moved")).to_have_count(0)
        page.reload()
        page.locator("#support").wait_for()
        ranks = [int(line["name"].split("Tick")[0]) for line in lines(page)]
        assert ranks == sorted(ranks) and page.locator(".moved").count() == 0
        for context in chromium.contexts:
            context.close()
