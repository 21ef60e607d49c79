-- The last requests that each seat had carried out.
CREATE TABLE receipts (
    number INTEGER PRIMARY KEY,
    seat   TEXT NOT NULL,
    id     TEXT NOT NULL,
    digest TEXT NOT NULL,
    UNIQUE (seat, id)
) STRICT;
