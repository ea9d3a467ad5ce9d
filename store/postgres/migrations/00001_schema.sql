-- +goose Up

-- Times are nanoseconds since 1970, so no session's time zone touches them.
CREATE FUNCTION earmark_now() RETURNS bigint LANGUAGE sql VOLATILE
AS $$ SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint * 1000 $$;

-- A spent token keeps its row, so the primary key decides whether a deposit is new.
-- No index has a lease's columns, and pages keep room, so taking or ending a lease touches no index.
CREATE TABLE earmark_token (
    version  bigint NOT NULL,
    expires  bigint NOT NULL,
    spent_at bigint NOT NULL,
    origin   smallint NOT NULL, -- 0 not deposited, 1 deposited, 2 in the application's own table
    pinned   boolean NOT NULL,
    frozen   boolean NOT NULL,
    tms      text COLLATE "C" NOT NULL,
    id       text COLLATE "C" NOT NULL,
    wallet   text COLLATE "C" NOT NULL,
    type     text COLLATE "C" NOT NULL,
    amount   numeric(78, 0) NOT NULL,
    holder   text NOT NULL,
    spender  text NOT NULL,
    reason   text NOT NULL,
    PRIMARY KEY (tms, id)
) WITH (fillfactor = 70);

CREATE INDEX earmark_token_unspent ON earmark_token (tms, wallet, type, amount, id) WHERE spender = '' AND origin <> 0;

CREATE TABLE earmark_record (
    version bigint NOT NULL,
    created bigint NOT NULL,
    due     bigint NOT NULL,
    kind    smallint NOT NULL, -- 0 a transaction or a ref, 1 a wallet's quota
    closed  boolean NOT NULL,
    tms     text COLLATE "C" NOT NULL,
    name    text COLLATE "C" NOT NULL,
    body    text NOT NULL, -- JSON
    PRIMARY KEY (tms, kind, name)
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

CREATE INDEX earmark_record_open ON earmark_record (tms, created, kind, name) WHERE NOT closed;

-- The change log only keeps other replicas' hints fresh, so a crash may empty it.
CREATE UNLOGGED TABLE earmark_change (
    xid    xid8 NOT NULL,
    at     bigint NOT NULL,
    source bigint NOT NULL,
    news   bytea NOT NULL
) WITH (toast_tuple_target = 8160, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

ALTER TABLE earmark_change ALTER news SET STORAGE EXTERNAL;
CREATE INDEX earmark_change_xid ON earmark_change (xid);

-- earmark_swap writes each op whose rows all have the versions in r_was and t_was, and no part of any other.
-- The r_ arrays describe records and the t_ arrays tokens; the first r_new and t_new are inserts. A version
-- of zero deletes. An array that is null has its default throughout.
--
-- Inserts go first, in order, and are the only step that waits. Existing rows are then locked without
-- waiting, so two calls cannot deadlock.
-- +goose StatementBegin
CREATE FUNCTION earmark_swap(
    self bigint, seen text, seen_at bigint, guessed_at bigint, trim_log boolean, op_news bytea[],
    r_new int, r_op int[], r_tms text[], r_kind smallint[], r_name text[], r_was bigint[], r_version bigint[],
    r_created bigint[], r_due bigint[], r_closed boolean[], r_body text[],
    t_new int, t_op int[], t_tms text[], t_id text[], t_was bigint[], t_version bigint[],
    t_holder text[], t_expires bigint[], t_pinned boolean[], t_origin smallint[], t_frozen boolean[], t_reason text[],
    t_spender text[], t_spent_at bigint[], t_wallet text[], t_type text[], t_amount text[],
    OUT clock bigint, OUT failed int[], OUT missed int[], OUT snapshot text, OUT their_news bytea, OUT gap boolean)
LANGUAGE plpgsql
-- Every statement is a loop of index look-ups, whatever the statistics say of tables that churn.
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off
SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off
AS $$
DECLARE
    kept CONSTANT bigint := 10000000000; -- how long the log keeps a row
    r_old CONSTANT int := r_new + 1;
    t_old CONSTANT int := t_new + 1;
    r_rows tid[];
    t_rows tid[];
    done bigint;
    ignored text;
BEGIN
    clock := earmark_now();
    failed := '{}';
    missed := '{}';
    IF guessed_at <> 0 AND clock - guessed_at NOT BETWEEN 0 AND 250000000 THEN
        failed := ARRAY(SELECT generate_series(0, cardinality(op_news) - 1));
    ELSE
        IF current_setting('synchronous_commit') = 'off' THEN
            ignored := set_config('synchronous_commit', 'on', true);
        END IF;

        IF guessed_at <> 0 AND r_new + t_new > 0 THEN
            -- An insert that meets a long import must not hold up the rest of its batch.
            ignored := set_config('lock_timeout', '250ms', true);
        END IF;

        IF r_new > 0 THEN
            INSERT INTO earmark_record (tms, kind, name, version, created, due, closed, body)
            SELECT u.tms, coalesce(u.kind, 0), u.name, u.version, u.created, u.due, coalesce(u.closed, false), u.body
            FROM unnest(r_tms[:r_new], r_kind[:r_new], r_name[:r_new], r_version[:r_new], r_created[:r_new],
                        r_due[:r_new], r_closed[:r_new], r_body[:r_new])
                AS u (tms, kind, name, version, created, due, closed, body)
            ON CONFLICT DO NOTHING;
            GET DIAGNOSTICS done = ROW_COUNT;
            IF done < r_new THEN
                failed := ARRAY(
                    SELECT u.op FROM unnest(r_op[:r_new], r_tms, r_kind, r_name, r_version) AS u (op, tms, kind, name, version)
                    WHERE u.op IS NOT NULL AND NOT EXISTS (
                        SELECT FROM earmark_record r WHERE (r.tms, r.kind, r.name) = (u.tms, coalesce(u.kind, 0), u.name)
                        AND r.version = u.version AND r.xmin = pg_current_xact_id()::xid));
            END IF;
        END IF;

        IF t_new > 0 THEN
            INSERT INTO earmark_token (tms, id, version, holder, expires, pinned, origin, frozen, reason, spender, spent_at, wallet, type, amount)
            SELECT u.tms, u.id, u.version, coalesce(u.holder, ''), coalesce(u.expires, 0), coalesce(u.pinned, false),
                   coalesce(u.origin, 1), coalesce(u.frozen, false), coalesce(u.reason, ''), coalesce(u.spender, ''),
                   coalesce(u.spent_at, 0), u.wallet, u.type, u.amount::numeric
            FROM unnest(t_tms[:t_new], t_id[:t_new], t_version[:t_new], t_holder[:t_new], t_expires[:t_new], t_pinned[:t_new],
                        t_origin[:t_new], t_frozen[:t_new], t_reason[:t_new], t_spender[:t_new], t_spent_at[:t_new],
                        t_wallet[:t_new], t_type[:t_new], t_amount[:t_new])
                AS u (tms, id, version, holder, expires, pinned, origin, frozen, reason, spender, spent_at, wallet, type, amount)
            ON CONFLICT DO NOTHING;
            GET DIAGNOSTICS done = ROW_COUNT;
            IF done < t_new THEN
                missed := ARRAY(
                    SELECT u.n FROM unnest(t_tms, t_id, t_version) WITH ORDINALITY AS u (tms, id, version, n)
                    WHERE u.n <= t_new AND NOT EXISTS (
                        SELECT FROM earmark_token t WHERE (t.tms, t.id) = (u.tms, u.id)
                        AND t.version = u.version AND t.xmin = pg_current_xact_id()::xid));
            END IF;
        END IF;

        IF cardinality(r_op) > r_new THEN
            r_rows := ARRAY(
                SELECT (SELECT r.ctid FROM earmark_record r
                        WHERE (r.tms, r.kind, r.name) = (u.tms, coalesce(u.kind, 0), u.name) AND r.version = u.was
                        FOR UPDATE SKIP LOCKED)
                FROM unnest(r_tms[r_old:], r_kind[r_old:], r_name[r_old:], r_was[r_old:]) AS u (tms, kind, name, was));
            IF array_position(r_rows, NULL) IS NOT NULL THEN
                failed := failed || ARRAY(SELECT r_op[r_new + n] FROM unnest(array_positions(r_rows, NULL)) AS n);
            END IF;
        END IF;

        IF cardinality(t_op) > t_new THEN
            t_rows := ARRAY(
                SELECT (SELECT t.ctid FROM earmark_token t WHERE (t.tms, t.id) = (u.tms, u.id) AND t.version = u.was
                        FOR UPDATE SKIP LOCKED)
                FROM unnest(t_tms[t_old:], t_id[t_old:], t_was[t_old:]) AS u (tms, id, was));
            IF array_position(t_rows, NULL) IS NOT NULL THEN
                missed := missed || ARRAY(SELECT t_new + n FROM unnest(array_positions(t_rows, NULL)) AS n);
            END IF;
        END IF;

        IF cardinality(failed) + cardinality(missed) > 0 THEN
            failed := ARRAY(SELECT unnest(failed) UNION SELECT t_op[n] FROM unnest(missed) AS n);
            IF r_new > 0 THEN
                DELETE FROM earmark_record r
                USING unnest(r_op[:r_new], r_tms, r_kind, r_name, r_version) AS u (op, tms, kind, name, version)
                WHERE u.op = ANY (failed) AND (r.tms, r.kind, r.name) = (u.tms, coalesce(u.kind, 0), u.name)
                AND r.version = u.version AND r.xmin = pg_current_xact_id()::xid;
            END IF;
            IF t_new > 0 THEN
                DELETE FROM earmark_token t
                USING unnest(t_op[:t_new], t_tms, t_id, t_version) AS u (op, tms, id, version)
                WHERE u.op = ANY (failed) AND (t.tms, t.id) = (u.tms, u.id)
                AND t.version = u.version AND t.xmin = pg_current_xact_id()::xid;
            END IF;
            op_news := ARRAY(SELECT u.news FROM unnest(op_news) WITH ORDINALITY AS u (news, n) WHERE u.n - 1 <> ALL (failed));
        END IF;

        IF 0 = ANY (r_version) THEN
            DELETE FROM earmark_record r USING unnest(r_rows, r_op[r_old:], r_version[r_old:]) AS u (at, op, version)
            WHERE r.ctid = u.at AND u.version = 0 AND u.op <> ALL (failed);
        END IF;
        IF 0 <> ANY (r_version[r_old:]) THEN
            UPDATE earmark_record r
            SET version = u.version, created = u.created, due = u.due, closed = coalesce(u.closed, false), body = u.body
            FROM unnest(r_rows, r_op[r_old:], r_version[r_old:], r_created[r_old:], r_due[r_old:], r_closed[r_old:], r_body[r_old:])
                AS u (at, op, version, created, due, closed, body)
            WHERE r.ctid = u.at AND u.version <> 0 AND u.op <> ALL (failed);
        END IF;
        IF 0 = ANY (t_version) THEN
            DELETE FROM earmark_token t USING unnest(t_rows, t_op[t_old:], t_version[t_old:]) AS u (at, op, version)
            WHERE t.ctid = u.at AND u.version = 0 AND u.op <> ALL (failed);
        END IF;
        IF 0 <> ANY (t_version[t_old:]) THEN
            UPDATE earmark_token t
            SET version = u.version, holder = coalesce(u.holder, ''), expires = coalesce(u.expires, 0),
                pinned = coalesce(u.pinned, false), origin = coalesce(u.origin, 1), frozen = coalesce(u.frozen, false),
                reason = coalesce(u.reason, ''), spender = coalesce(u.spender, ''), spent_at = coalesce(u.spent_at, 0),
                wallet = coalesce(u.wallet, t.wallet), type = coalesce(u.type, t.type), amount = coalesce(u.amount::numeric, t.amount)
            FROM unnest(t_rows, t_op[t_old:], t_version[t_old:], t_holder[t_old:], t_expires[t_old:], t_pinned[t_old:],
                        t_origin[t_old:], t_frozen[t_old:], t_reason[t_old:], t_spender[t_old:], t_spent_at[t_old:],
                        t_wallet[t_old:], t_type[t_old:], t_amount[t_old:])
                AS u (at, op, version, holder, expires, pinned, origin, frozen, reason, spender, spent_at, wallet, type, amount)
            WHERE t.ctid = u.at AND u.version <> 0 AND u.op <> ALL (failed);
        END IF;

        IF cardinality(op_news) > 0 THEN
            INSERT INTO earmark_change (xid, at, source, news)
            SELECT pg_current_xact_id(), clock, self, string_agg(n, '') FROM unnest(op_news) AS n HAVING count(n) > 0;
            -- The newest of the old rows stays, to show how far the log was trimmed.
            IF trim_log AND pg_try_advisory_xact_lock('earmark_change'::regclass::oid::int, 0) THEN
                DELETE FROM earmark_change WHERE xid < (
                    SELECT max(xid) FROM earmark_change WHERE xid < (
                        SELECT xid FROM earmark_change WHERE at > clock - kept ORDER BY xid LIMIT 1));
            END IF;
        END IF;
    END IF;

    -- The log is read by snapshot: what was running or had not begun at the last read. A sequence number
    -- would skip a transaction that commits late.
    IF seen = '' THEN
        snapshot := pg_current_snapshot();
    ELSIF seen IS NOT NULL THEN
        SELECT pg_current_snapshot(), string_agg(c.news, ''), count(*) = 1024
        INTO snapshot, their_news, gap
        FROM (
            SELECT news FROM earmark_change
            WHERE xid = ANY (ARRAY(SELECT pg_snapshot_xip(seen::pg_snapshot))) AND source <> self
            UNION ALL
            SELECT news FROM earmark_change
            WHERE xid >= pg_snapshot_xmax(seen::pg_snapshot) AND xid < pg_snapshot_xmax(pg_current_snapshot()) AND source <> self
            LIMIT 1024
        ) AS c;
        -- The row that stayed counts even if it is the reader's own, or one that it has read.
        IF seen_at <= clock - kept AND NOT gap THEN
            gap := EXISTS (SELECT FROM earmark_change WHERE xid > pg_snapshot_xmin(seen::pg_snapshot) AND at <= clock - kept);
        END IF;
        IF gap THEN
            their_news := NULL;
        END IF;
    END IF;
    gap := coalesce(gap, false);
END $$;
-- +goose StatementEnd
