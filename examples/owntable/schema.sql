CREATE TABLE IF NOT EXISTS coins (
    tx_id  text   NOT NULL,
    idx    bigint NOT NULL,
    owner  text   NOT NULL,
    kind   text   NOT NULL,
    amount bigint NOT NULL CHECK (amount > 0),
    PRIMARY KEY (tx_id, idx)
);
CREATE INDEX IF NOT EXISTS coins_by_owner ON coins (owner, kind);
