CREATE TABLE scenes (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL,
    rules   TEXT NOT NULL,
    title   TEXT NOT NULL,
    origin  TEXT NOT NULL,     -- the scene file's path, or an example's name
    seed    TEXT NOT NULL,     -- a 64-bit unsigned number, which SQLite and JSON numbers cannot all hold
    chapter INTEGER NOT NULL,  -- the order of the story; a copy shares its original's
    played  INTEGER NOT NULL,  -- higher for the scene moved in more recently
    present INTEGER NOT NULL,  -- the move that play stands after; later ones can be redone
    deleted INTEGER NOT NULL
) STRICT;

-- Apart from `scenes`, so that a move does not write them again.
CREATE TABLE sources (
    scene INTEGER PRIMARY KEY REFERENCES scenes,
    files TEXT NOT NULL        -- JSON: the scene file and its packs, as they were
) STRICT;

CREATE TABLE moves (
    scene    INTEGER NOT NULL REFERENCES scenes,
    number   INTEGER NOT NULL,
    made     TEXT NOT NULL,    -- JSON: the command, the dice and the events
    snapshot INTEGER NOT NULL,
    game     TEXT NOT NULL,    -- JSON: the whole game if `snapshot`, else a patch on the game after the move before
    PRIMARY KEY (scene, number)
) STRICT;
