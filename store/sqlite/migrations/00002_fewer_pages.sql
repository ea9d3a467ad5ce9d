-- +goose Up

-- A commit pays for every page that it touches, and tokens' rows lie scattered by id. So a write that only
-- changes a lease goes to a narrow row of earmark_lease instead, which then overrides the token's own.
ALTER TABLE earmark_token RENAME TO earmark_token_base;

-- Each write of this row takes a new slot, and deletes the old one's lease. Zero is no slot.
ALTER TABLE earmark_token_base ADD COLUMN slot INTEGER NOT NULL DEFAULT 0;

CREATE TABLE earmark_lease (
    slot    INTEGER PRIMARY KEY,
    version INTEGER NOT NULL,
    holder  TEXT NOT NULL,
    expires INTEGER NOT NULL,
    pinned  INTEGER NOT NULL
) STRICT;

-- A slot's low 48 bits come from this count, so none is used twice.
CREATE TABLE earmark_slots (taken INTEGER NOT NULL CHECK (taken < 1 << 48)) STRICT;
INSERT INTO earmark_slots VALUES (0);

-- With every column in the index, a wallet is read in one sweep.
DROP INDEX earmark_token_unspent;
CREATE INDEX earmark_token_unspent
    ON earmark_token_base (tms, wallet, type, amount, id, slot, version, origin, holder, expires, pinned, frozen, reason, spent_at)
    WHERE spender = '' AND origin <> 0;

-- A process that still runs on version 1 reads the truth in this view and the next, and cannot write.
CREATE VIEW earmark_token AS
SELECT tms, id, wallet, type, amount, origin, frozen, reason, spender, spent_at, t.slot,
    coalesce(l.version, t.version) AS version,
    coalesce(l.holder, t.holder) AS holder,
    coalesce(l.expires, t.expires) AS expires,
    coalesce(l.pinned, t.pinned) AS pinned
FROM earmark_token_base t LEFT JOIN earmark_lease l ON l.slot = t.slot;

-- Open records come and go, so they get pages of their own, away from the history. No key is in both tables.
CREATE TABLE earmark_open_record (
    tms     TEXT NOT NULL,
    kind    INTEGER NOT NULL,
    name    TEXT NOT NULL,
    version INTEGER NOT NULL,
    created INTEGER NOT NULL,
    due     INTEGER NOT NULL,
    body    TEXT NOT NULL,
    PRIMARY KEY (tms, kind, name)
) STRICT, WITHOUT ROWID;

INSERT INTO earmark_open_record SELECT tms, kind, name, version, created, due, body FROM earmark_record WHERE NOT closed;
DELETE FROM earmark_record WHERE NOT closed;
DROP INDEX earmark_record_open;
CREATE INDEX earmark_open_record_created ON earmark_open_record (tms, created, kind, name);
ALTER TABLE earmark_record RENAME TO earmark_closed_record;

CREATE VIEW earmark_record AS
SELECT tms, kind, name, version, created, due, 0 AS closed, body FROM earmark_open_record
UNION ALL
SELECT tms, kind, name, version, created, due, 1 AS closed, body FROM earmark_closed_record;
