"""How a game ends, or stops being followed.

`endgame` takes a game from its last entry to its verdict. `dropout` decides when this laptop should
go back to the lobby although the game has not ended.
"""
