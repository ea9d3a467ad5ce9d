SELECT pg_catalog.set_config('search_path', '', false);
CREATE FUNCTION public.earmark_now() RETURNS bigint
    LANGUAGE sql
    AS $$ SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint * 1000 $$;
CREATE FUNCTION public.earmark_swap(self bigint, seen pg_snapshot, seen_at bigint, guessed_at bigint, trim_from xid8, our_news bytea, news_ends integer[], r_new integer, r_op integer[], r_tms text[], r_kind smallint[], r_name text[], r_was bigint[], r_version bigint[], r_created bigint[], r_due bigint[], r_closed boolean[], r_body text[], r_at tid[], t_new integer, t_op integer[], t_tms text[], t_id text[], t_was bigint[], t_version bigint[], t_holder text[], t_expires bigint[], t_pinned boolean[], t_origin smallint[], t_frozen boolean[], t_reason text[], t_spender text[], t_spent_at bigint[], t_wallet text[], t_type text[], t_amount text[], t_at tid[], OUT clock bigint, OUT failed integer[], OUT missed integer[], OUT snapshot pg_snapshot, OUT their_news bytea, OUT gap boolean, OUT trimmed_to xid8, OUT r_put tid[], OUT t_put tid[]) RETURNS record
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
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
CREATE FUNCTION public.earmark_trim(trim_from xid8, OUT trimmed_to xid8) RETURNS xid8
    LANGUAGE plpgsql
    SET lock_timeout TO '20ms'
    AS $$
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
CREATE FUNCTION public.earmark_write(guessed_at bigint, patience text, unwritten integer, self bigint, our_news bytea, trim_from xid8, seen pg_snapshot, read_from xid8, lingering xid8[], check_from integer, check_to integer, check_records boolean, r_op integer[], t_op integer[], news_ends integer[], r_new integer, r_updated integer, r_deleted integer, r_tms text[], r_kind smallint[], r_name text[], r_was bigint[], r_version bigint[], r_created bigint[], r_due bigint[], r_closed boolean[], r_body text[], r_at tid[], t_new integer, t_leased integer, t_updated integer, t_tms text[], t_id text[], t_was bigint[], t_version bigint[], t_holder text[], t_expires bigint[], t_pinned boolean[], t_spender text[], t_spent_at bigint[], t_origin smallint[], t_frozen boolean[], t_reason text[], t_wallet text[], t_type text[], t_amount text[]) RETURNS bytea[]
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_hashjoin TO 'off'
    SET enable_mergejoin TO 'off'
    SET jit TO 'off'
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
CREATE UNLOGGED TABLE public.earmark_change (
    xid xid8 NOT NULL,
    at bigint NOT NULL,
    source bigint NOT NULL,
    news bytea NOT NULL
)
WITH (toast_tuple_target='8160', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
ALTER TABLE ONLY public.earmark_change ALTER COLUMN news SET STORAGE EXTERNAL;
CREATE TABLE public.earmark_record (
    version bigint NOT NULL,
    created bigint NOT NULL,
    due bigint NOT NULL,
    kind smallint NOT NULL,
    closed boolean NOT NULL,
    tms text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    body text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
CREATE TABLE public.earmark_schema_version (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.earmark_schema_version ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.earmark_schema_version_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.earmark_token (
    version bigint NOT NULL,
    expires bigint NOT NULL,
    spent_at bigint NOT NULL,
    origin smallint NOT NULL,
    pinned boolean NOT NULL,
    frozen boolean NOT NULL,
    holder text NOT NULL,
    tms text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    wallet text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    amount numeric(78,0) NOT NULL,
    spender text NOT NULL,
    reason text NOT NULL,
    padding text DEFAULT repeat(' '::text, 64)
)
WITH (fillfactor='90');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492265', 1798889722847784000, 6162469051904543768, '\x000764656661756c7405616c69636503455552caf9b55001630109000087bd9cc3c095bcfb18000801630114000289ecf7c2c095bcfb1800080163011e0005c28594c3c095bcfb180008016301280006a9cbf5c2c095bcfb180008016301320003fbcd88c3c095bcfb1800000764656661756c7403626f6203455552caf9b5500163010a000488f2b0c3c095bcfb1800000764656661756c74056361726f6c03455552caf9b550016301010001eaa788c3c095bcfb18000801630102000a9ed7fec2c095bcfb18000801630103000bcdf982c3c095bcfb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492267', 1798889722852836000, 6162469051904543768, '\x000b6e65742c615c2c622cc3a905616c69636503455552caf9b550016301090000a58e80c4c095bcfb180008016320ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff000cad89f5c3c095bcfb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492269', 1798889722857506000, 6162469051904543768, '\x000764656661756c7405616c69636503455552caf9b550016301140765787069726564028aecf7c2c095bcfb18e19f80c8c095bcfb18');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492271', 1798889722860440000, 6162469051904543768, '\x000764656661756c74056361726f6c03455552caf9b55001630101066c656173656401eba788c3c095bcfb18808be8e69de5b1dd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492273', 1798889722862375000, 6162469051904543768, '\x000764656661756c74056361726f6c03455552caf9b55001630102066c65617365640a9fd7fec2c095bcfb18c0d5e1e79de5b1dd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492275', 1798889722864959000, 6162469051904543768, '\x000764656661756c7405616c69636503455552caf9b550016301320670696e6e656403fccd88c3c095bcfb18d0d2f9e89de5b1dd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492277', 1798889722866153000, 6162469051904543768, '\x000764656661756c7405616c69636503455552caf9b550016301320670696e6e656403fdcd88c3c095bcfb18ffffffffffffffff7f');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492279', 1798889722868722000, 6162469051904543768, '\x000764656661756c7403626f6203455552caf9b5500163010a056b657965640489f2b0c3c095bcfb18a0c6c5ea9de5b1dd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492281', 1798889722870336000, 6162469051904543768, '\x010764656661756c7405616c69636503455552caf9b5500163011e0005c38594c3c095bcfb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492283', 1798889722874654000, 6162469051904543768, '\x000764656661756c7405616c69636503455552caf9b5500163012807736574746c656406aacbf5c2c095bcfb1880b2c6ed9de5b1dd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492285', 1798889722875961000, 6162469051904543768, '\x000764656661756c7405616c69636503455552caf9b5500163012807736574746c656406abcbf5c2c095bcfb18ffffffffffffffff7f');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492291', 1798889722881636000, 6162469051904543768, '\x010764656661756c7405616c69636503455552caf9b550016301280006accbf5c2c095bcfb1800000764656661756c74046461766503455552caf9b550016301280007c1aefdd3c095bcfb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492293', 1798889722882690000, 6162469051904543768, '\x010764656661756c740000caf9b550016300000886aeb6d4c095bcfb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('2492295', 1798889722883516000, 6162469051904543768, '\x040764656661756c74046572696e03455552caf9b5500163010508626f72726f77656409b5fbc6d4c095bcfb1896d3c9f19de5b1dd44');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (192955387057237621, 1798889722857132000, 1798889722857132001, 0, false, 'default', 'expired', '{"requests":[{"id":182684770725065603,"wallet":"alice","tokens":["c:2"]}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (392136451285147697, 1798889722860144000, 4952489722862136000, 0, false, 'default', 'leased', '{"requests":[{"id":9462685678801971387,"wallet":"carol","tokens":["c:1"]},{"id":15627672081851229177,"wallet":"carol","tokens":["c:10"]}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (2504609872847001905, 1798889722860144000, 4952489722862136000, 1, false, 'default', 'carol', '{"counted":["c:1","c:10"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (8806168907154127975, 1798889722865746083, 1798889722865746083, 0, true, 'default', 'pinned-ref', '{"refOf":"pinned"}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (6115645738850549669, 1798889722864626000, 4952489722864626000, 0, false, 'default', 'pinned', '{"requests":[{"id":14879847081257996335,"wallet":"alice","tokens":["c:3"]}],"ref":"pinned-ref","pinnedAt":1798889722865746083}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (3121561935101212321, 1798889722867966752, 4952489722867966752, 0, false, 'default', 'keyed', '{"requests":[{"id":3540452351562626901,"wallet":"bob","tokens":["c:4"],"key":"k","params":"\"bob\" \"EUR\" 7 3153600000000000000 0 \"\"","change":["3"]}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (7375286387827653203, 1798889722867966752, 4952489722867966752, 1, false, 'default', 'bob', '{"counted":["c:4"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (6690488563280480623, 1798889722857132000, 4952489722874272000, 1, false, 'default', 'alice', '{"counted":["c:3","c:6"],"live":1}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (4109063658280147815, 1798889722875595576, 1798889722875595576, 0, true, 'default', 'settled-ref', '{"refOf":"settled"}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (2351909884077325815, 1798889722874272000, 1798889722881287000, 0, true, 'default', 'settled', '{"ref":"settled-ref","inputs":["c:6"],"outputs":["c:7"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (4717030219068513867, 0, 1798889722882334865, 0, true, 'default', 'ahead', '{"inputs":["c:8"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (4030064877226993727, 1798889722882714006, 4952489722882714006, 0, false, 'default', 'borrowed', '{"requests":[{"id":1,"wallet":"erin","tokens":["c:9"],"at":1798889722882714006}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (8800004139137747643, 1798889722883534683, 1798889842883534683, 0, false, 'default', 'fenced', '{"fence":1798889842883534683}');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (1, 0, true, '2027-01-02 11:35:22.797869');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (2, 1, true, '2027-01-02 11:35:22.806299');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (3, 2, true, '2027-01-02 11:35:22.826922');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722847108743, 0, 0, 1, false, false, '', 'default', 'c:0', 'alice', 'EUR', 9, '', '', '                                                                ');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722846690509, 0, 0, 1, false, false, '', 'default', 'c:11', 'carol', 'EUR', 3, '', '', '                                                                ');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722848741157, 0, 0, 1, false, false, '', 'net,a\,b,é', 'c:0', 'alice', 'EUR', 9, '', '', '                                                                ');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722848560301, 0, 0, 1, false, false, '', 'net,a\,b,é', 'c:12', 'alice', 'EUR', 115792089237316195423570985008687907853269984665640564039457584007913129639935, '', '', '                                                                ');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722846508554, 1798889722857132001, 0, 1, false, false, 'expired', 'default', 'c:2', 'alice', 'EUR', 20, '', '', NULL);
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722846778347, 4952489722860144000, 0, 1, false, false, 'leased', 'default', 'c:1', 'carol', 'EUR', 1, '', '', NULL);
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722846620575, 4952489722862136000, 0, 1, false, false, 'leased', 'default', 'c:10', 'carol', 'EUR', 2, '', '', NULL);
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722846783229, 4952489722864626000, 0, 1, true, false, 'pinned', 'default', 'c:3', 'alice', 'EUR', 50, '', '', NULL);
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722847443209, 4952489722867966752, 0, 1, false, false, 'keyed', 'default', 'c:4', 'bob', 'EUR', 10, '', '', NULL);
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722846970563, 0, 0, 1, false, true, '', 'default', 'c:5', 'alice', 'EUR', 30, '', 'a court''s order', NULL);
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722882250561, 0, 0, 1, false, false, '', 'default', 'c:7', 'dave', 'EUR', 40, '', '', '                                                                ');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722846471596, 0, 1798889722881287000, 1, false, false, '', 'default', 'c:6', 'alice', 'EUR', 40, 'settled', '', NULL);
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722883184390, 0, 1798889722882334865, 0, false, false, '', 'default', 'c:8', '', '', 0, 'ahead', '', '                                                                ');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason, padding) VALUES (1798889722883456437, 4952489722882714006, 0, 2, false, false, 'borrowed', 'default', 'c:9', 'erin', 'EUR', 5, '', '', '                                                                ');
SELECT pg_catalog.setval('public.earmark_schema_version_id_seq', 3, true);
ALTER TABLE ONLY public.earmark_record
    ADD CONSTRAINT earmark_record_pkey PRIMARY KEY (name, kind, tms);
ALTER TABLE ONLY public.earmark_schema_version
    ADD CONSTRAINT earmark_schema_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.earmark_token
    ADD CONSTRAINT earmark_token_pkey PRIMARY KEY (id, tms);
CREATE INDEX earmark_change_xid ON public.earmark_change USING btree (xid);
CREATE INDEX earmark_record_open ON public.earmark_record USING btree (tms, created) WHERE (NOT closed);
CREATE INDEX earmark_token_unspent ON public.earmark_token USING btree (tms, wallet, type, amount, id) WHERE ((spender = ''::text) AND (origin <> 0));
