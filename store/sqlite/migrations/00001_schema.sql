-- +goose Up

-- Of two processes that apply one migration at once, this makes the second roll back.
CREATE UNIQUE INDEX earmark_schema_version_once ON earmark_schema_version (version_id) WHERE version_id > 0;

-- A spent token keeps its row, so the primary key decides whether a deposit is new.
-- Times are nanoseconds since 1970.
CREATE TABLE earmark_token (
    tms      TEXT NOT NULL,
    id       TEXT NOT NULL,
    wallet   TEXT NOT NULL,
    type     TEXT NOT NULL,
    amount   TEXT NOT NULL, -- the number of digits, a colon and the digits, so that amounts sort as text
    version  INTEGER NOT NULL,
    origin   INTEGER NOT NULL, -- 0 not deposited, 1 deposited, 2 in the application's own table
    holder   TEXT NOT NULL,
    expires  INTEGER NOT NULL,
    pinned   INTEGER NOT NULL,
    frozen   INTEGER NOT NULL,
    reason   TEXT NOT NULL,
    spender  TEXT NOT NULL,
    spent_at INTEGER NOT NULL,
    PRIMARY KEY (tms, id)
) STRICT, WITHOUT ROWID;

CREATE INDEX earmark_token_unspent ON earmark_token (tms, wallet, type, amount, id) WHERE spender = '' AND origin <> 0;

CREATE TABLE earmark_record (
    tms     TEXT NOT NULL,
    kind    INTEGER NOT NULL, -- 0 a transaction or a ref, 1 a wallet's quota
    name    TEXT NOT NULL,
    version INTEGER NOT NULL,
    created INTEGER NOT NULL,
    due     INTEGER NOT NULL,
    closed  INTEGER NOT NULL,
    body    TEXT NOT NULL, -- JSON
    PRIMARY KEY (tms, kind, name)
) STRICT, WITHOUT ROWID;

CREATE INDEX earmark_record_open ON earmark_record (tms, created, kind, name) WHERE NOT closed;

-- The change log keeps other processes' hints fresh. Its newest row is never deleted, so seq has no gaps.
CREATE TABLE earmark_change (
    seq    INTEGER PRIMARY KEY,
    source INTEGER NOT NULL,
    news   BLOB NOT NULL
) STRICT;
