-- +goose Up

-- Every payment would queue behind an ALTER that waits for a dump.
SET LOCAL lock_timeout = '2s';

-- PostgreSQL cleans a page at nearly every visit while it is fuller than the fillfactor. So the room that a
-- lease needs is kept by padding, which a token's first update drops.
ALTER TABLE earmark_token ADD padding text, SET (fillfactor = 90);
ALTER TABLE earmark_token ALTER padding SET DEFAULT repeat(' ', 64);

-- earmark_trim cuts the change log down to its newest rows, after a mark that resets whoever has not read so far.
-- Keeping rows by age would reset every replica after a pause. It returns the mark's xid for the next call to start
-- from, since beside a long transaction the deleted rows would all be in its way. They also keep their space, so a
-- large log is rewritten.
-- +goose StatementBegin
CREATE FUNCTION earmark_trim(trim_from xid8, OUT trimmed_to xid8) LANGUAGE plpgsql SET lock_timeout = '20ms' AS $$
DECLARE
    cut_at bigint;
    kept record;
BEGIN
    IF NOT pg_try_advisory_xact_lock('earmark_change'::regclass::oid::int, 0) THEN
        RETURN;
    END IF;
    -- A transaction that commits late has an old xid, but its row is new.
    SELECT xid, at INTO trimmed_to, cut_at FROM earmark_change WHERE xid >= trim_from ORDER BY at DESC OFFSET 1024 LIMIT 1;
    IF FOUND THEN
        DELETE FROM earmark_change WHERE xid BETWEEN trim_from AND trimmed_to AND at <= cut_at;
        INSERT INTO earmark_change (xid, at, source, news) VALUES (trimmed_to, cut_at, 0, '\x80');
    END IF;
    -- A snapshot from before a TRUNCATE shows no rows at all, so every reader must take one for each statement.
    IF pg_table_size('earmark_change') > pg_size_bytes('256 MB') AND has_table_privilege('earmark_change', 'TRUNCATE')
        AND current_setting('default_transaction_isolation') = 'read committed' THEN
        BEGIN
            LOCK earmark_change;
            SELECT array_agg(xid) AS xid, array_agg(at) AS at, array_agg(source) AS source, array_agg(news) AS news
            INTO kept FROM earmark_change WHERE xid >= trim_from;
            TRUNCATE earmark_change;
            INSERT INTO earmark_change (xid, at, source, news) SELECT * FROM unnest(kept.xid, kept.at, kept.source, kept.news);
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            NULL; -- a dump holds it
        END;
    END IF;
END $$;
-- +goose StatementEnd

-- earmark_write takes over from earmark_swap, which stays for replicas that are yet to be upgraded.
--
-- It writes rows that must have the versions in r_was and t_was, where zero means no row. If one does not, or
-- guessed_at is neither zero nor about the time, it writes nothing. The r_ arrays describe records and the t_ arrays
-- tokens, in runs:
--
--     records: inserted .. r_new, updated .. r_updated, deleted .. r_deleted, deleted at the places r_at .. end
--     tokens:  inserted .. t_new, leased or spent .. t_leased, otherwise updated .. t_updated, deleted .. end
--
-- unwritten counts all but the inserts. An array may lack either end, for its default. They are read by subscript:
-- for small batches, unnesting so many costs more than the writes.
--
-- The tokens check_from .. check_to, and with check_records all records, are checked and locked first. An op with
-- such a row that is changed or busy is left out and listed in failed, and its tokens to blame in missed. r_op and
-- t_op then give each row's op, and op n's part of our_news ends at news_ends[n + 1].
--
-- The result is one array of binary values, which costs less to build than a row.
-- +goose StatementBegin
CREATE FUNCTION earmark_write(
    guessed_at bigint, patience text, unwritten int,
    self bigint, our_news bytea, trim_from xid8, seen pg_snapshot, read_from xid8, lingering xid8[],
    check_from int, check_to int, check_records boolean, r_op int[], t_op int[], news_ends int[],
    r_new int, r_updated int, r_deleted int, r_tms text[], r_kind smallint[], r_name text[], r_was bigint[], r_version bigint[],
    r_created bigint[], r_due bigint[], r_closed boolean[], r_body text[], r_at tid[],
    t_new int, t_leased int, t_updated int, t_tms text[], t_id text[], t_was bigint[], t_version bigint[],
    t_holder text[], t_expires bigint[], t_pinned boolean[], t_spender text[], t_spent_at bigint[],
    t_origin smallint[], t_frozen boolean[], t_reason text[], t_wallet text[], t_type text[], t_amount text[])
RETURNS bytea[] LANGUAGE plpgsql
-- Every statement is a loop of index look-ups, whatever the statistics say of tables that churn.
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off
SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off
AS $$
DECLARE
    clock bigint;
    written boolean;
    failed int[];
    missed int[];
    r_put tid[];
    trimmed_to xid8;
    snapshot pg_snapshot;
    their_news bytea[];
    done int;
    ignored text[];
BEGIN
    clock := earmark_now();
    IF guessed_at = 0 OR clock - guessed_at BETWEEN 0 AND 250000000 THEN
        BEGIN
            ignored := ARRAY[
                CASE WHEN patience <> '' THEN set_config('lock_timeout', patience, true) END,
                CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END];

            IF check_to > 0 OR check_records THEN
                missed := ARRAY(
                    SELECT i FROM generate_series(greatest(check_from, t_new + 1), check_to) AS i WHERE NOT EXISTS (
                        SELECT FROM earmark_token WHERE (tms, id) = (t_tms[i], t_id[i]) AND version = t_was[i] FOR NO KEY UPDATE SKIP LOCKED));
                IF check_from <= t_new THEN
                    missed := missed || ARRAY(
                        SELECT i FROM generate_series(check_from, least(check_to, t_new)) AS i
                        WHERE (SELECT true FROM earmark_token WHERE (tms, id) = (t_tms[i], t_id[i])));
                END IF;
                IF check_records THEN
                    failed := ARRAY(
                        SELECT r_op[i] FROM generate_subscripts(r_was, 1) AS i WHERE CASE WHEN i <= r_new
                            THEN (SELECT true FROM earmark_record WHERE (tms, kind, name) = (r_tms[i], coalesce(r_kind[i], 0), r_name[i]))
                            ELSE NOT EXISTS (
                                SELECT FROM earmark_record WHERE (tms, kind, name) = (r_tms[i], coalesce(r_kind[i], 0), r_name[i])
                                AND version = r_was[i] FOR NO KEY UPDATE SKIP LOCKED) END);
                END IF;
                IF missed || failed <> '{}' THEN
                    failed := ARRAY(SELECT unnest(failed) UNION SELECT t_op[unnest(missed)]);
                    SELECT ARRAY(SELECT CASE WHEN r_op[i] <> ALL (failed) THEN r_was[i] END FROM generate_subscripts(r_was, 1) AS i),
                           ARRAY(SELECT CASE WHEN t_op[i] <> ALL (failed) THEN t_was[i] END FROM generate_subscripts(t_was, 1) AS i),
                           (SELECT string_agg(substr(our_news, coalesce(news_ends[n - 1], 0) + 1, news_ends[n] - coalesce(news_ends[n - 1], 0)), '')
                            FROM generate_subscripts(news_ends, 1) AS n WHERE n - 1 <> ALL (failed))
                    INTO r_was, t_was, our_news;
                    unwritten := cardinality(array_remove(array_remove(r_was || t_was, NULL), 0::bigint));
                END IF;
            END IF;

            IF r_new > 0 THEN
                WITH put AS (
                    INSERT INTO earmark_record (tms, kind, name, version, created, due, closed, body)
                    SELECT r_tms[i], coalesce(r_kind[i], 0), r_name[i], r_version[i], r_created[i], r_due[i], coalesce(r_closed[i], false), r_body[i]
                    FROM generate_series(1, r_new) AS i WHERE r_was[i] = 0
                    RETURNING ctid)
                SELECT ARRAY(TABLE put) INTO r_put;
            END IF;
            IF t_new > 0 THEN
                INSERT INTO earmark_token (tms, id, version, holder, expires, pinned, spender, spent_at, origin, frozen, reason, wallet, type, amount)
                SELECT t_tms[i], t_id[i], t_version[i], coalesce(t_holder[i], ''), coalesce(t_expires[i], 0), coalesce(t_pinned[i], false),
                       coalesce(t_spender[i], ''), coalesce(t_spent_at[i], 0), coalesce(t_origin[i], 1), coalesce(t_frozen[i], false),
                       coalesce(t_reason[i], ''), t_wallet[i], t_type[i], t_amount[i]::numeric
                FROM generate_series(1, t_new) AS i WHERE t_was[i] = 0;
            END IF;
            IF r_updated > r_new THEN
                UPDATE earmark_record
                SET version = r_version[i], created = r_created[i], due = r_due[i], closed = coalesce(r_closed[i], false), body = r_body[i]
                FROM generate_series(r_new + 1, r_updated) AS i
                WHERE (tms, kind, name) = (r_tms[i], coalesce(r_kind[i], 0), r_name[i]) AND version = r_was[i];
                GET DIAGNOSTICS done = ROW_COUNT;
                unwritten := unwritten - done;
            END IF;
            IF r_at IS NOT NULL THEN
                -- A record's version is random, so it names the record.
                DELETE FROM earmark_record WHERE ctid = ANY (r_at) AND version = ANY (r_was[r_deleted + 1:]);
                GET DIAGNOSTICS done = ROW_COUNT;
                unwritten := unwritten - done;
            END IF;
            IF t_leased > t_new THEN
                UPDATE earmark_token
                SET version = t_version[i], holder = coalesce(t_holder[i], ''), expires = coalesce(t_expires[i], 0),
                    pinned = coalesce(t_pinned[i], false), spender = coalesce(t_spender[i], ''), spent_at = coalesce(t_spent_at[i], 0), padding = NULL
                FROM generate_series(t_new + 1, t_leased) AS i
                WHERE (tms, id) = (t_tms[i], t_id[i]) AND version = t_was[i];
                GET DIAGNOSTICS done = ROW_COUNT;
                unwritten := unwritten - done;
            END IF;
            IF unwritten > 0 THEN
                IF r_deleted > r_updated THEN
                    DELETE FROM earmark_record USING generate_series(r_updated + 1, r_deleted) AS i
                    WHERE (tms, kind, name) = (r_tms[i], coalesce(r_kind[i], 0), r_name[i]) AND version = r_was[i];
                    GET DIAGNOSTICS done = ROW_COUNT;
                    unwritten := unwritten - done;
                END IF;
                IF t_updated > t_leased THEN
                    UPDATE earmark_token
                    SET version = t_version[i], holder = coalesce(t_holder[i], ''), expires = coalesce(t_expires[i], 0),
                        pinned = coalesce(t_pinned[i], false), spender = coalesce(t_spender[i], ''), spent_at = coalesce(t_spent_at[i], 0),
                        origin = coalesce(t_origin[i], 1), frozen = coalesce(t_frozen[i], false), reason = coalesce(t_reason[i], ''),
                        wallet = t_wallet[i], type = t_type[i], amount = t_amount[i]::numeric, padding = NULL
                    FROM generate_series(t_leased + 1, t_updated) AS i
                    WHERE (tms, id) = (t_tms[i], t_id[i]) AND version = t_was[i];
                    GET DIAGNOSTICS done = ROW_COUNT;
                    unwritten := unwritten - done;
                END IF;
                IF cardinality(t_was) > t_updated THEN
                    DELETE FROM earmark_token USING generate_series(t_updated + 1, cardinality(t_was)) AS i
                    WHERE (tms, id) = (t_tms[i], t_id[i]) AND version = t_was[i];
                    GET DIAGNOSTICS done = ROW_COUNT;
                    unwritten := unwritten - done;
                END IF;
                IF unwritten > 0 THEN
                    RAISE no_data_found;
                END IF;
            END IF;

            IF our_news <> '' THEN
                INSERT INTO earmark_change (xid, at, source, news) VALUES (pg_current_xact_id(), clock, self, our_news);
            END IF;
            written := true;
        EXCEPTION WHEN no_data_found OR unique_violation OR lock_not_available THEN
            written := false;
        END;
    END IF;

    IF trim_from IS NOT NULL THEN
        trimmed_to := earmark_trim(trim_from);
    END IF;

    -- The log is read by snapshot: what seen did not show, and this one does. A sequence number would skip a
    -- transaction that commits late. Below read_from, seen showed all but the lingering ones.
    snapshot := pg_current_snapshot();
    IF read_from < pg_snapshot_xmax(snapshot) THEN
        their_news := ARRAY(
            SELECT news FROM earmark_change WHERE xid >= read_from AND xid < pg_snapshot_xmax(snapshot) AND source <> self
            AND pg_visible_in_snapshot(xid, snapshot) AND NOT pg_visible_in_snapshot(xid, seen) LIMIT 1024);
    END IF;
    IF lingering IS NOT NULL THEN
        their_news := their_news || ARRAY(
            SELECT news FROM earmark_change WHERE xid = ANY (lingering) AND source <> self AND pg_visible_in_snapshot(xid, snapshot));
    END IF;
    RETURN ARRAY[int8send(clock), boolsend(written), array_send(failed), array_send(missed), array_send(r_put), xid8send(trimmed_to),
                 pg_snapshot_send(snapshot)] || their_news;
END $$;
-- +goose StatementEnd
