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
    holder   text NOT NULL, -- beside the lease's other columns, so that the WAL has only this stretch
    tms      text COLLATE "C" NOT NULL,
    id       text COLLATE "C" NOT NULL,
    wallet   text COLLATE "C" NOT NULL,
    type     text COLLATE "C" NOT NULL,
    amount   numeric(78, 0) NOT NULL,
    spender  text NOT NULL,
    reason   text NOT NULL,
    PRIMARY KEY (id, tms) -- what differs first, so that most comparisons end there
) WITH (fillfactor = 60);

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
    PRIMARY KEY (name, kind, tms)
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

CREATE INDEX earmark_record_open ON earmark_record (tms, created) WHERE NOT closed;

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
-- of zero deletes. An array may be null or end early, for its default. Op n's part of news ends at news_ends[n + 1].
--
-- The last rows may come with the place at which an earlier call put them, in r_at and t_at, which spares the
-- index; IS NOT DISTINCT FROM keeps the planner from using it anyway.
-- r_put has the places of the records inserted, and t_put those of the tokens updated, in order.
--
-- Inserts go first, in order, and are the only step that waits. Existing rows are then locked without
-- waiting, so two calls cannot deadlock.
--
-- Arrays are read by subscript: for small batches, unnesting so many costs more than the writes.
-- +goose StatementBegin
CREATE FUNCTION earmark_swap(
    self bigint, seen pg_snapshot, seen_at bigint, guessed_at bigint, trim_from xid8, our_news bytea, news_ends int[],
    r_new int, r_op int[], r_tms text[], r_kind smallint[], r_name text[], r_was bigint[], r_version bigint[],
    r_created bigint[], r_due bigint[], r_closed boolean[], r_body text[], r_at tid[],
    t_new int, t_op int[], t_tms text[], t_id text[], t_was bigint[], t_version bigint[],
    t_holder text[], t_expires bigint[], t_pinned boolean[], t_origin smallint[], t_frozen boolean[], t_reason text[],
    t_spender text[], t_spent_at bigint[], t_wallet text[], t_type text[], t_amount text[], t_at tid[],
    OUT clock bigint, OUT failed int[], OUT missed int[], OUT snapshot pg_snapshot, OUT their_news bytea, OUT gap boolean,
    OUT trimmed_to xid8, OUT r_put tid[], OUT t_put tid[])
LANGUAGE plpgsql
-- Every statement is a loop of index look-ups, whatever the statistics say of tables that churn.
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off
SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off
AS $$
DECLARE
    kept CONSTANT bigint := 10000000000; -- how long the log keeps a row
    r_keyed CONSTANT int := cardinality(r_op) - coalesce(cardinality(r_at), 0);
    t_keyed CONSTANT int := cardinality(t_op) - coalesce(cardinality(t_at), 0);
    r_rows tid[];
    t_rows tid[];
    done int;
    ignored text;
BEGIN
    clock := earmark_now();
    IF guessed_at <> 0 AND clock - guessed_at NOT BETWEEN 0 AND 250000000 THEN
        failed := ARRAY(SELECT generate_series(0, cardinality(news_ends) - 1));
    ELSE
        IF current_setting('synchronous_commit') = 'off' THEN
            ignored := set_config('synchronous_commit', 'on', true);
        END IF;
        IF guessed_at <> 0 AND r_new + t_new > 0 THEN
            -- An insert that meets a long import must not hold up the rest of its batch.
            ignored := set_config('lock_timeout', '250ms', true);
        END IF;

        IF r_new > 0 THEN
            WITH put AS (
                INSERT INTO earmark_record (tms, kind, name, version, created, due, closed, body)
                SELECT r_tms[i], coalesce(r_kind[i], 0), r_name[i], r_version[i], r_created[i], r_due[i], coalesce(r_closed[i], false), r_body[i]
                FROM generate_series(1, r_new) AS i
                ON CONFLICT DO NOTHING RETURNING ctid)
            SELECT ARRAY(TABLE put) INTO r_put;
            IF cardinality(r_put) < r_new THEN
                failed := ARRAY(
                    SELECT r_op[i] FROM generate_series(1, r_new) AS i WHERE NOT EXISTS (
                        SELECT FROM earmark_record WHERE (tms, kind, name) = (r_tms[i], coalesce(r_kind[i], 0), r_name[i])
                        AND version = r_version[i] AND xmin = pg_current_xact_id()::xid));
            END IF;
        END IF;

        IF t_new > 0 THEN
            INSERT INTO earmark_token (tms, id, version, holder, expires, pinned, origin, frozen, reason, spender, spent_at, wallet, type, amount)
            SELECT t_tms[i], t_id[i], t_version[i], coalesce(t_holder[i], ''), coalesce(t_expires[i], 0), coalesce(t_pinned[i], false),
                   coalesce(t_origin[i], 1), coalesce(t_frozen[i], false), coalesce(t_reason[i], ''), coalesce(t_spender[i], ''),
                   coalesce(t_spent_at[i], 0), t_wallet[i], t_type[i], t_amount[i]::numeric
            FROM generate_series(1, t_new) AS i
            ON CONFLICT DO NOTHING;
            GET DIAGNOSTICS done = ROW_COUNT;
            IF done < t_new THEN
                missed := ARRAY(
                    SELECT i FROM generate_series(1, t_new) AS i WHERE NOT EXISTS (
                        SELECT FROM earmark_token WHERE (tms, id) = (t_tms[i], t_id[i])
                        AND version = t_version[i] AND xmin = pg_current_xact_id()::xid));
            END IF;
        END IF;

        IF r_keyed > r_new THEN
            r_rows := ARRAY(
                SELECT (SELECT ctid FROM earmark_record
                        WHERE (tms, kind, name) = (r_tms[i], coalesce(r_kind[i], 0), r_name[i]) AND version = r_was[i]
                        FOR UPDATE SKIP LOCKED)
                FROM generate_series(r_new + 1, r_keyed) AS i);
        END IF;
        IF r_at IS NOT NULL THEN
            r_rows := r_rows || ARRAY(
                SELECT (SELECT ctid FROM earmark_record WHERE ctid = r_at[i - r_keyed] AND (name, version) IS NOT DISTINCT FROM (r_name[i], r_was[i])
                        FOR UPDATE SKIP LOCKED)
                FROM generate_series(r_keyed + 1, cardinality(r_op)) AS i);
        END IF;
        IF t_keyed > t_new THEN
            t_rows := ARRAY(
                SELECT (SELECT ctid FROM earmark_token WHERE (tms, id) = (t_tms[i], t_id[i]) AND version = t_was[i]
                        FOR UPDATE SKIP LOCKED)
                FROM generate_series(t_new + 1, t_keyed) AS i);
        END IF;
        IF t_at IS NOT NULL THEN
            t_rows := t_rows || ARRAY(
                SELECT (SELECT ctid FROM earmark_token
                        WHERE ctid = t_at[i - t_keyed] AND (tms, id, version) IS NOT DISTINCT FROM (t_tms[i], t_id[i], t_was[i])
                        FOR UPDATE SKIP LOCKED)
                FROM generate_series(t_keyed + 1, cardinality(t_op)) AS i);
        END IF;

        IF failed IS NOT NULL OR missed IS NOT NULL OR array_position(r_rows || t_rows, NULL) IS NOT NULL THEN
            missed := missed || ARRAY(SELECT t_new + n FROM unnest(array_positions(t_rows, NULL)) AS n);
            failed := ARRAY(
                SELECT unnest(failed) UNION SELECT t_op[unnest(missed)] UNION SELECT r_op[r_new + unnest(array_positions(r_rows, NULL))]);
            r_rows := ARRAY(SELECT CASE WHEN r_op[r_new + n] <> ALL (failed) THEN r_rows[n] END FROM generate_subscripts(r_rows, 1) AS n);
            t_rows := ARRAY(SELECT CASE WHEN t_op[t_new + n] <> ALL (failed) THEN t_rows[n] END FROM generate_subscripts(t_rows, 1) AS n);
            IF r_new > 0 THEN
                DELETE FROM earmark_record USING generate_series(1, r_new) AS i
                WHERE r_op[i] = ANY (failed) AND (tms, kind, name) = (r_tms[i], coalesce(r_kind[i], 0), r_name[i])
                AND version = r_version[i] AND xmin = pg_current_xact_id()::xid;
            END IF;
            IF t_new > 0 THEN
                DELETE FROM earmark_token USING generate_series(1, t_new) AS i
                WHERE t_op[i] = ANY (failed) AND (tms, id) = (t_tms[i], t_id[i])
                AND version = t_version[i] AND xmin = pg_current_xact_id()::xid;
            END IF;
            SELECT string_agg(substr(our_news, coalesce(news_ends[n - 1], 0) + 1, news_ends[n] - coalesce(news_ends[n - 1], 0)), '')
            INTO our_news FROM generate_subscripts(news_ends, 1) AS n WHERE n - 1 <> ALL (failed);
        END IF;

        IF 0 = ANY (r_version) THEN
            DELETE FROM earmark_record USING generate_series(r_new + 1, cardinality(r_op)) AS i
            WHERE ctid = r_rows[i - r_new] AND r_version[i] = 0;
        END IF;
        IF 0 <> ANY (r_version[r_new + 1:]) THEN
            UPDATE earmark_record
            SET version = r_version[i], created = r_created[i], due = r_due[i], closed = coalesce(r_closed[i], false), body = r_body[i]
            FROM generate_series(r_new + 1, cardinality(r_op)) AS i
            WHERE ctid = r_rows[i - r_new] AND r_version[i] <> 0;
        END IF;
        IF 0 = ANY (t_version) THEN
            DELETE FROM earmark_token USING generate_series(t_new + 1, cardinality(t_op)) AS i
            WHERE ctid = t_rows[i - t_new] AND t_version[i] = 0;
        END IF;
        IF 0 <> ANY (t_version[t_new + 1:]) THEN
            WITH put AS (
                UPDATE earmark_token
                SET version = t_version[i], holder = coalesce(t_holder[i], ''), expires = coalesce(t_expires[i], 0),
                    pinned = coalesce(t_pinned[i], false), origin = coalesce(t_origin[i], 1), frozen = coalesce(t_frozen[i], false),
                    reason = coalesce(t_reason[i], ''), spender = coalesce(t_spender[i], ''), spent_at = coalesce(t_spent_at[i], 0),
                    wallet = coalesce(t_wallet[i], wallet), type = coalesce(t_type[i], type), amount = coalesce(t_amount[i]::numeric, amount)
                FROM generate_series(t_new + 1, cardinality(t_op)) AS i
                WHERE ctid = t_rows[i - t_new] AND t_version[i] <> 0
                RETURNING ctid)
            SELECT ARRAY(TABLE put) INTO t_put;
        END IF;

        IF our_news <> '' THEN
            INSERT INTO earmark_change (xid, at, source, news) VALUES (pg_current_xact_id(), clock, self, our_news);
            -- The newest of the old rows stays, to show how far the log was trimmed. The search begins where the
            -- last one ended, since beside a long transaction the deleted rows would all be in its way.
            IF trim_from IS NOT NULL AND pg_try_advisory_xact_lock('earmark_change'::regclass::oid::int, 0) THEN
                trimmed_to := (
                    SELECT xid FROM earmark_change WHERE xid >= trim_from AND xid < (
                        SELECT xid FROM earmark_change WHERE xid >= trim_from AND at > clock - kept ORDER BY xid LIMIT 1)
                    ORDER BY xid DESC LIMIT 1);
                DELETE FROM earmark_change WHERE xid >= trim_from AND xid < trimmed_to;
            END IF;
        END IF;
    END IF;

    -- The log is read by snapshot: what was running or had not begun at the last read. A sequence number
    -- would skip a transaction that commits late.
    IF seen IS NULL THEN
        snapshot := pg_current_snapshot();
        gap := false;
    ELSE
        SELECT pg_current_snapshot(), string_agg(c.news, ''), count(*) = 1024
        INTO snapshot, their_news, gap
        FROM (
            SELECT news FROM earmark_change WHERE xid = ANY (ARRAY(SELECT pg_snapshot_xip(seen))) AND source <> self
            UNION ALL
            SELECT news FROM earmark_change
            WHERE xid >= pg_snapshot_xmax(seen) AND xid < pg_snapshot_xmax(pg_current_snapshot()) AND source <> self
            LIMIT 1024
        ) AS c;
        -- The row that stayed counts even if it is the reader's own, or one that it has read.
        IF seen_at <= clock - kept THEN
            gap := gap OR EXISTS (SELECT FROM earmark_change WHERE xid > pg_snapshot_xmin(seen) AND at <= clock - kept);
        END IF;
    END IF;
END $$;
-- +goose StatementEnd
