"""Tables that were played before a browser looks at them."""

import json
import secrets

from playwright.sync_api import expect
from websockets.sync.client import connect

from rollbook_protocol.links import Link
from rollbook_protocol.messages import PROTOCOL
from tests.browser.driving import open_table, serious_violations, take_seat
from tests.support.diary import DIARY

# The dice are typed in, so the fight always goes the same way: Spit wins with 3 Flesh left.
FIGHT = [
    "/add spit for Ana",
    "/add gendo",
    "/defend Spit passive",
    *(line for line in DIARY[DIARY.index("/fight") :].splitlines() if line.startswith("/")),
    "/fight end",
]


def seated(server, rules="degenesis", **more):
    """A new table's links, with Ana's among them."""
    links = open_table(server.url, rules, **more)
    return {**links, "ana": take_seat(links, "Ana")}


def play(link, *lines):
    """Send the lines from a seat. Gives the entry that each one made."""
    link = Link.parse(link)
    hello = {"type": "hello", "protocol": PROTOCOL, "table": link.table, "token": link.token}
    with connect(link.server.replace("http", "ws", 1) + "/ws", proxy=None) as socket:
        socket.send(json.dumps(hello))
        welcome = json.loads(socket.recv(30))
        seat = welcome["seat"]["id"]
        commitment = welcome["state"]["lanes"][seat]["commitment"]
        made = []
        for line in lines:
            nonce = secrets.token_hex(16)
            command = {"id": nonce, "text": line.strip(), "nonce": nonce, "commitment": commitment}
            socket.send(json.dumps({"type": "line", **command}))
            while (message := json.loads(socket.recv(30))).get("ack") != nonce:
                assert message["type"] != "refused", (line, message)
            made.append(message["entry"])
            for event in events(made[-1], "lane_advanced"):
                commitment = event["next"]
        return made


def events(entry, kind):
    found = (event for part in entry["parts"] for event in part.get("events", ()))
    return [event for event in found if event["type"] == kind]


def at(link, path):
    """A seat's link to one of the table's screens."""
    return link.replace("#", f"{path}#")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def saved(page, control):
    """The file that a click on `control` downloads."""
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def assert_sound(page):
    """Nothing is too wide for the window, and axe finds nothing serious."""
    expect(page.locator(".report-spinner")).to_have_count(0)
    overflow = "(main) => Math.max(main.scrollWidth, document.body.scrollWidth) - innerWidth"
    assert page.locator("main").evaluate(overflow) <= 0
    assert serious_violations(page) == []
