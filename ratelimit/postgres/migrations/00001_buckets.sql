-- +goose Up

-- Unlogged, so that no request waits for the disk. A crash or a failover refills the buckets.
-- full_at has no index, which keeps updates on their page.
CREATE UNLOGGED TABLE earmark_ratelimit_buckets (
    key     bytea PRIMARY KEY,
    full_at timestamptz NOT NULL
) WITH (fillfactor = 70);

-- Charges one request to each key. Returns, for each, 0 or the microseconds to wait.
-- +goose StatementBegin
CREATE FUNCTION earmark_ratelimit_take(keys bytea[], intervals interval[], refills interval[])
RETURNS bigint[] LANGUAGE plpgsql
-- A plan that was cached while the table was empty must still use the index.
SET enable_seqscan = off AS $$
DECLARE
    waits bigint[] := array_fill(0, ARRAY[cardinality(keys)]);
    wait bigint;
    i int;
BEGIN
    -- Every caller locks rows in the order of their keys, so none deadlock.
    FOR i IN SELECT place FROM unnest(keys) WITH ORDINALITY AS k (key, place) ORDER BY key, place LOOP
        -- On a conflict, the clock is read once the row is locked.
        INSERT INTO earmark_ratelimit_buckets AS b VALUES (keys[i], clock_timestamp() + intervals[i])
        ON CONFLICT (key) DO UPDATE SET full_at = greatest(b.full_at, clock_timestamp()) + intervals[i]
        WHERE b.full_at + intervals[i] <= clock_timestamp() + refills[i];
        CONTINUE WHEN FOUND;

        -- No bucket is emptier than empty, even after its limit was raised or the clock was set back.
        UPDATE earmark_ratelimit_buckets SET full_at = least(full_at, clock_timestamp() + refills[i])
        WHERE key = keys[i]
        RETURNING greatest(extract(epoch FROM full_at + intervals[i] - refills[i] - clock_timestamp()) * 1000000, 1)
        INTO wait;
        waits[i] := wait;
    END LOOP;
    RETURN waits;
END $$;
-- +goose StatementEnd
