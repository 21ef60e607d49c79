CREATE TABLE seats (
    number INTEGER PRIMARY KEY,
    seat   TEXT NOT NULL UNIQUE,  -- whose it is: the GM's, the TV's or a character's
    token  TEXT NOT NULL
) STRICT;

-- The last requests that each seat had carried out.
CREATE TABLE receipts (
    number INTEGER PRIMARY KEY,
    seat   TEXT NOT NULL,
    id     TEXT NOT NULL,
    digest TEXT NOT NULL,
    UNIQUE (seat, id)
) STRICT;
