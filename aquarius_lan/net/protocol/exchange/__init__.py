"""Members of a group hand each other the records of its finished games, and complete them.

Every few seconds, each laptop tells each other one whose keys it holds, with a digest of the games
that the receiver may have. A laptop whose own digest differs asks for that list, and then for each
record that it lacks or that differs from its own. No record is sent unless it is asked for, and
none is believed before it has been audited.

- `exchange` joins the other modules to the node, and decides when a link has room to spare.
- `library` knows the groups of all stored games, and `audience` what each laptop may have of them.
- `fetching` asks the questions, and `serving` answers them.
- `intake` decides which records are stored, and `merging` joins each with what we hold.
- `confirming` adds our own signature and seed to a game that ended without us.
- `limits` bounds the memory, time and traffic that all of this may take.

Nothing here touches a file. The `ReadRecords` and `KeepRecord` effects ask the driver to do that.
"""
