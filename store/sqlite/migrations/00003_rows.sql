-- +goose Up

-- Tokens and records are rows of one shape, and no key is in both tables. Package sqlrow says how key, owner and
-- rank are made. Times are nanoseconds since 1970. An amount below 2^63
-- is an integer, and a larger one is its digits.
--
-- A commit pays for every page that it touches. Live rows lie in the order of a scan, so the leases of one
-- payment share a page, and writing them touches no index.
CREATE TABLE earmark_live (
    owner   BLOB NOT NULL, -- kind, TMS, wallet and type
    rank    BLOB NOT NULL, -- amount and time
    key     BLOB NOT NULL,
    id      TEXT NOT NULL,
    amount  ANY NOT NULL,
    version INTEGER NOT NULL,
    flags   INTEGER NOT NULL, -- 1 deposited, 2 in the application's own table, 4 frozen, 8 has data, 16 counted; then the serial
    holder  TEXT NOT NULL,
    until   INTEGER NOT NULL,
    body    TEXT NOT NULL, -- JSON, or empty
    PRIMARY KEY (owner, rank, key)
) STRICT, WITHOUT ROWID;

-- Archived rows lie in the order in which they arrive.
CREATE TABLE earmark_archive (
    owner   BLOB NOT NULL,
    rank    BLOB NOT NULL,
    key     BLOB NOT NULL,
    id      TEXT NOT NULL,
    amount  ANY NOT NULL,
    version INTEGER NOT NULL,
    flags   INTEGER NOT NULL,
    holder  TEXT NOT NULL,
    until   INTEGER NOT NULL,
    body    TEXT NOT NULL
) STRICT;

-- The functions whose names begin with earmark_ are the program's.
CREATE TEMP VIEW earmark_old_token AS
SELECT tms, id, wallet, type, version, holder, expires, pinned, spender, spent_at,
    iif(amount <= '19:9223372036854775807', CAST(substr(amount, 4) AS INTEGER), substr(amount, 4)) AS amount,
    origin + iif(frozen, 4, 0) + iif(holder <> '' AND spender = '' AND (tms, wallet) IN (SELECT tms, name FROM earmark_record WHERE kind = 1), 16, 0) AS flags,
    iif(frozen, json_object('reason', reason), '') AS body
FROM earmark_token;

INSERT INTO earmark_live
SELECT earmark_owner(0, tms, wallet, type), earmark_rank(amount, 0), earmark_digest(0, tms, id), id, amount,
    version, flags, holder, iif(pinned, 9223372036854775807, expires), body
FROM earmark_old_token WHERE spender = '';

INSERT INTO earmark_archive
SELECT earmark_owner(0, tms, wallet, type), earmark_rank(NULL, spent_at), earmark_digest(0, tms, id), id, amount,
    version, flags, spender, spent_at, body
FROM earmark_old_token WHERE spender <> '';

INSERT INTO earmark_live
SELECT earmark_owner(1, tms, '', ''), earmark_rank(0, created), earmark_digest(1, tms, name || ':0'), name || ':0', 0, version, 0, '', due, body
FROM earmark_open_record WHERE kind = 0;

INSERT INTO earmark_archive
SELECT earmark_owner(1, tms, '', ''), earmark_rank(NULL, due), earmark_digest(1, tms, name || ':0'), name || ':0', 0, version, 0, '', created, body
FROM earmark_closed_record WHERE kind = 0;

INSERT INTO earmark_live
SELECT earmark_owner(2, r.tms, '', ''), earmark_rank(0, r.created), earmark_digest(2, r.tms, r.name || ':0'), r.name || ':0', 0, r.version, 0, '', 0,
    json_object('held', t.held)
FROM earmark_record r JOIN (SELECT tms, wallet, count(*) AS held FROM earmark_old_token WHERE flags & 16 GROUP BY tms, wallet) t
    ON t.tms = r.tms AND t.wallet = r.name
WHERE r.kind = 1;

CREATE UNIQUE INDEX earmark_live_key ON earmark_live (key);
CREATE UNIQUE INDEX earmark_archive_key ON earmark_archive (key);
CREATE INDEX earmark_archive_order ON earmark_archive (owner, rank, key);

DROP VIEW earmark_old_token;
DROP VIEW earmark_token;
DROP VIEW earmark_record;
DROP TABLE earmark_token_base;
DROP TABLE earmark_lease;
DROP TABLE earmark_slots;
DROP TABLE earmark_open_record;
DROP TABLE earmark_closed_record;
DROP TABLE earmark_change;

-- The change log keeps other processes' hints fresh. Its newest row is never deleted, so seq has no gaps.
CREATE TABLE earmark_log (
    seq     INTEGER PRIMARY KEY,
    writer  INTEGER NOT NULL,
    changes BLOB NOT NULL
) STRICT;
