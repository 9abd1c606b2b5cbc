import re
from xml.etree.ElementTree import fromstring

import pytest

from aquarius_lan.engine.cards import ACTIONS, FACES, WILD, elements_of, panels
from aquarius_lan.ui import i18n
from aquarius_lan.ui.text.cards import action_name
from aquarius_lan.ui.web import art
from aquarius_lan.ui.web.art import images
from aquarius_lan.ui.web.art.drawings import BACK, points


def by_id(sheet):
    named = [node for node in sheet.iter() if node.get("id")]
    found = {"#" + node.get("id"): node for node in named}
    assert len(found) == len(named)
    return found


def test_every_panel_of_every_face_shows_its_element_in_its_shape():
    drawn = by_id(art.sheet(FACES))
    for face in FACES:
        *parts, _edge = drawn[art.card(face).get("href")]
        windows = parts[:-1] if face == WILD else [drawn[part.get("href")] for part in parts]
        assert [w[0].get("href") for w in windows] == [f"#scene-{e}" for e in elements_of(face)]
        if face != WILD:
            clips = [drawn[window.get("clip-path")[4:-1]][0] for window in windows]
            assert [clip.get("points") for clip in clips] == list(map(points, panels(face)))


@pytest.mark.parametrize("cards", [[WILD], ["E/A", "zap", BACK], [*FACES, *ACTIONS]])
def test_a_sheet_holds_all_that_it_refers_to(cards):
    sheet = art.sheet(cards)
    values = " ".join(f"{key}={value}" for node in sheet.iter() for key, value in node.items())
    wanted = set(re.findall(r"(?:href=|url\()(#[\w-]+)", values))
    assert {"#scene-E", "#corners"} <= wanted <= by_id(sheet).keys()


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_an_action_bears_its_name_in_the_readers_language(language):
    with i18n.speaking(language):
        library = images.library()
        for action in ACTIONS:
            drawing = fromstring(library["drawings"][library["whole"][action]])
            assert drawing.findtext("text") == action_name(action)


def test_the_wild_in_a_chain_is_marked_whole():
    assert art.panel(WILD, "F", 0, 0).find("use").get("href") == art.card(WILD).get("href")
