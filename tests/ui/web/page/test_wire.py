"""Chromium at a table in this process, where every byte of its sockets can be seen and altered."""

import base64
import json
import re

import pytest
from msgspec.structs import replace
from tornado.iostream import IOStream

from aquarius_lan.engine.cards import ACTIONS, FACES, WILD, elements_of, panels
from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.net.api.reception import KnownGuest, Reception, token_digest
from aquarius_lan.storage import guests as stored
from aquarius_lan.ui.web.art.drawings import BACK, points
from aquarius_lan.ui.web.live import assets, limits
from harness.guest import VERDICT, play_out, until
from harness.served import Served
from harness.toy_crypto import toy_crypto

pytestmark = pytest.mark.extended
ON_LOOPBACK = True

# So that only a wrong message, and never silence, can make the page hang up.
ENDLESS_PATIENCE = """() => {
  const wait = setTimeout;
  window.setTimeout = (action, delay) => (delay < 5000 ? wait(action, delay) : 0);
}"""
OUTLINES = """async (faces) => {
  const { card, panel } = await import("./art.js");
  Object.keys(faces).forEach(card);
  const images = [...document.styleSheets[0].cssRules].flatMap(
    ({ cssText }) => cssText.match(/"(data:.*)"/)?.[1] ?? []);
  if (!images.length) return null;
  await Promise.all(images.map((src) => Object.assign(new Image(), { src }).decode()));
  const outline = (face, element) => panel(face, element).children[1].children[0].props.points;
  return Object.entries(faces).map(([face, all]) => all.map((element) => outline(face, element)));
}"""
TOKEN = "() => localStorage['aquarius.token']"


@pytest.fixture
def served():
    with toy_crypto(), Served("kids", chain=3) as table:
        yield table


@pytest.fixture
def wire(monkeypatch):
    """What has crossed each socket, in each direction."""
    crossed, read, write = {}, IOStream.read_from_fd, IOStream.write_to_fd

    def reading(stream, buffer):
        count = read(stream, buffer)
        crossed.setdefault((stream, "up"), bytearray()).extend(buffer[: count or 0])
        return count

    def writing(stream, data):
        count = write(stream, data)
        crossed.setdefault((stream, "down"), bytearray()).extend(data[:count])
        return count

    monkeypatch.setattr(IOStream, "read_from_fd", reading)
    monkeypatch.setattr(IOStream, "write_to_fd", writing)
    return crossed


def test_a_recording_of_a_whole_game_shows_nothing(wire, served, visit):
    mira = visit(served.link)
    page = mira.screen.page
    mira.join("Miranda")
    served.type("ready")
    mira.use("#ready")
    play_out([mira])
    mira.sees(VERDICT, "The game was fair")
    with page.expect_download() as download:
        mira.use("#record")
    record = download.value.path().read_bytes()
    with page.expect_popup() as replay:
        mira.use(".ending a[target]")
    replay.value.frame_locator("iframe").locator("#slider").wait_for()
    mira.say("Well played")
    mira.sees("#page", "Well played")

    recording = b"\n".join(wire.values())
    lines = re.findall(rb"[A-Za-z0-9+/]{600,}=*", recording)
    decoded = b"".join(base64.b64decode(line[: len(line) // 4 * 4]) for line in lines)
    assert len(decoded) > len(record) + 50_000
    secret, token = served.link.partition("#")[2], mira.screen.run(TOKEN)
    told = (secret, token, audit_files([record]).game, "Miranda", "Olga", "friday", "Well played")
    for hidden in (*map(str.encode, (*told, '"hand"', '"goal"', "VERIFIED")), record[-32:]):
        assert hidden not in recording + decoded
    assert b"cookie" not in recording.lower()
    paths = set(re.findall(rb"(?:GET|POST) (\S+) HTTP/1.1", recording))
    assert {path for path in paths if not assets.find(path.decode(), "en")} == {b"/channel"}
    down = {len(line) for line in re.findall(rb"data:([A-Za-z0-9+/=]{600,})\n", recording)}
    assert all((length // 4 * 3 - 16) % 512 < 3 for length in down) and 1 < len(down) < 20


@pytest.mark.parametrize("order", [(0, 0), (1,), (1, 0)], ids=["replayed", "dropped", "reordered"])
def test_the_page_hangs_up_on_a_message_out_of_its_order(served, visit, monkeypatch, order):
    mira = visit(served.link)
    mira.join("Mira")
    [page] = pages = served.hub.invitations.site()._pages
    channel, held = page._channel, []
    write = channel._write

    async def meddle(line):
        held.append(line)
        if len(held) == 2:
            for at in order:
                await write(held[at])

    monkeypatch.setattr(limits, "SILENT_SECONDS", 1000.0)
    mira.screen.run(ENDLESS_PATIENCE)
    channel._write = meddle
    served.type("say first")
    until(lambda: held)
    served.type("say second")
    until(lambda: channel.ended)
    until(lambda: [one for one in pages if one is not page])
    served.type("name Wren")
    mira.sees(".guest", "Wren")


def test_a_link_leads_to_the_table_however_it_was_copied(served, visit):
    root, secret = served.link.split("#")
    mira = visit(f"{root}#({secret.upper()}).")
    mira.sees("#name")
    read = "async (text) => (await import('./address.js')).readFragment(text)"
    spaced = "-".join(re.findall("....", secret))
    for text in f"#{secret}/", f"#%3C{secret}%3E", f"#{spaced},", f"##{secret}?utm_source=x":
        assert mira.screen.run(read, text).items() >= {"secret": secret, "screen": False}.items()
    for text in f"#{secret}#table", f"#{secret}/%23TABLE.", f"#{secret}table", f"#table#{secret}":
        assert mira.screen.run(read, text).items() >= {"secret": secret, "screen": True}.items()
    for wrong in root, f"{root}#{secret[::-1]}":
        visit(wrong, beside=mira).sees("[role=alert]", "This link is wrong")


@pytest.mark.parametrize("kept_in", ["storage", "cookie", "link"])
def test_a_token_for_one_use_is_known_once_and_replaced(served, visit, kept_in):
    once = "d" * 32 if kept_in == "link" else "D" * 43
    dana = KnownGuest(bytes(range(32)), token_digest(once), "Dana", played=True)
    stored.save(Reception(guests=(dana,)), print)
    phone = visit(f"{served.link.partition('#')[0]}texts.json")
    page = phone.screen.page
    if kept_in == "storage":
        phone.screen.run("(token) => { localStorage['aquarius.token'] = token; }", once)
    elif kept_in == "cookie":
        phone.screen.run("(token) => { document.cookie = `aquarius=${token}; path=/`; }", once)
    page.goto(f"{served.link}#referral={once}" if kept_in == "link" else served.link)
    phone.sees("#name")
    assert phone.read("#name", "value") == ["Dana"]
    assert (page.url, page.context.cookies()) == (served.link, [])
    assert once not in json.dumps(phone.screen.run("() => ({ ...localStorage })"))
    renewed = replace(dana, token=token_digest(phone.screen.run(TOKEN)))
    until(lambda: [replace(one, time=0) for one in stored.load().guests] == [renewed])
    assert served.phone(once)["me"]["name"] == ""


def test_more_tabs_than_a_browser_has_connections_all_work_in_turn(served, visit):
    first = visit(served.link)
    first.join("Mira")
    for tab in range(6):
        last = visit(f"{served.link}#table" if tab % 2 == 0 else served.link, beside=first)
        last.sees(".guest", "Mira")
    first.sees(".trouble", "too many tabs")
    first.screen.page.touchscreen.tap(5, 300)
    until(lambda: not first.read(".trouble"))
    first.use("#ready")
    last.sees(".guest.ready", "Mira")


def test_every_image_of_a_card_loads_and_each_of_its_panels_can_be_framed(served, visit):
    guest = visit(served.link)
    guest.sees("#name")
    faces = {face: [*map(str, elements_of(face))] for face in FACES}
    expected = [
        [points(panels(face)[0 if face == WILD else at]) for at in range(len(elements))]
        for face, elements in faces.items()
    ]
    others = {str(name): [] for name in (*ACTIONS, BACK)}
    assert guest.screen.run(OUTLINES, faces | others) == [*expected, *others.values()]
