"""Laptops at one table hand each other the records of finished games that they lack.

Every few seconds, each laptop sends a digest of the list of games that it holds. A laptop whose own
digest differs asks for that list, and then for each record that it lacks, one piece at a time. No
record is sent unless it is asked for, and none is believed before it has been audited.

- `exchange` joins the other modules to the node, and decides when a link has room to spare.
- `fetching` asks the questions, and `serving` answers them.
- `admission` decides which fetched records are kept.
- `limits` bounds the memory, time and traffic that all of this may take.

Nothing here touches a file. The `ReadRecord` and `KeepRecord` effects ask the driver to do that.
"""
