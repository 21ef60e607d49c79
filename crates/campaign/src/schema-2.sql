CREATE TABLE seats (
    number INTEGER PRIMARY KEY,
    seat   TEXT NOT NULL UNIQUE,  -- whose it is: the GM's, the TV's or a character's
    token  TEXT NOT NULL
) STRICT;
