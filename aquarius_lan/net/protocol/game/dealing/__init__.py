"""How the deck is sealed, and then opened card by card.

`rounds` makes the joint key that seals the deck. `sharing` sends each peer the shares that open its
own cards. The shuffles that come in between are made by `game.authoring`.
"""
