from aquarius_lan.league.scorebook import Scorebook
from aquarius_lan.league.standings import standings_of


def book_of(*results, old=()):
    book = Scorebook()
    book.add(results, [one.game for one in old])
    return book


def standings(*results):
    """Of the group of the first of these games."""
    book = book_of(*results)
    group = book.groups.of_game[results[0].game]
    return standings_of(book.people(group)[0].counted(group.games.values()))


def rows(table):
    return [(one.name, one.rating, one.won, one.played) for one in table.players]
