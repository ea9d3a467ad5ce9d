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
    reason text NOT NULL
)
WITH (fillfactor='60');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('727', 1798879728033300000, 2489159819861888698, '\x000764656661756c7405616c696365034555528cbcc72e01630109000095fda0f8cef2b9fb180008016301140002b2efb2f8cef2b9fb1800080163011e00059588fdf7cef2b9fb1800080163012800069c9cfdf7cef2b9fb180008016301320003b3b7b1f8cef2b9fb1800000764656661756c7403626f62034555528cbcc72e0163010a0004ef8cb7f8cef2b9fb1800000764656661756c74056361726f6c034555528cbcc72e01630101000191fe8cf8cef2b9fb18000801630102000afaf38ff8cef2b9fb18000801630103000bedd9b3f8cef2b9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('728', 1798879728037150000, 2489159819861888698, '\x000b6e65742c615c2c622cc3a905616c696365034555528cbcc72e016301090000eff8f5f8cef2b9fb180008016320ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff000ccfa0eef8cef2b9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('729', 1798879728039914000, 2489159819861888698, '\x000764656661756c7405616c696365034555528cbcc72e01630114076578706972656402b3efb2f8cef2b9fb18f1dbd4fbcef2b9fb18');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('730', 1798879728043044000, 2489159819861888698, '\x000764656661756c74056361726f6c034555528cbcc72e01630101066c65617365640192fe8cf8cef2b9fb18a0fdc49aacc2afdd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('731', 1798879728044540000, 2489159819861888698, '\x000764656661756c74056361726f6c034555528cbcc72e01630102066c65617365640afbf38ff8cef2b9fb18e8d49d9bacc2afdd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('732', 1798879728046368000, 2489159819861888698, '\x000764656661756c7405616c696365034555528cbcc72e016301320670696e6e656403b4b7b1f8cef2b9fb18a08d909cacc2afdd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('733', 1798879728047004000, 2489159819861888698, '\x000764656661756c7405616c696365034555528cbcc72e016301320670696e6e656403b5b7b1f8cef2b9fb18ffffffffffffffff7f');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('734', 1798879728048506000, 2489159819861888698, '\x000764656661756c7403626f62034555528cbcc72e0163010a056b6579656404f08cb7f8cef2b9fb18f1e9879dacc2afdd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('735', 1798879728049440000, 2489159819861888698, '\x010764656661756c7405616c696365034555528cbcc72e0163011e00059688fdf7cef2b9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('736', 1798879728050754000, 2489159819861888698, '\x000764656661756c7405616c696365034555528cbcc72e0163012807736574746c6564069d9cfdf7cef2b9fb1890839d9eacc2afdd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('737', 1798879728051280000, 2489159819861888698, '\x000764656661756c7405616c696365034555528cbcc72e0163012807736574746c6564069e9cfdf7cef2b9fb18ffffffffffffffff7f');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('739', 1798879728054644000, 2489159819861888698, '\x010764656661756c7405616c696365034555528cbcc72e0163012800069f9cfdf7cef2b9fb1800000764656661756c740464617665034555528cbcc72e016301280007e9859483cff2b9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('740', 1798879728055223000, 2489159819861888698, '\x010764656661756c7400008cbcc72e0163000008eb86b683cff2b9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('741', 1798879728055661000, 2489159819861888698, '\x040764656661756c74046572696e034555528cbcc72e0163010508626f72726f77656409efcdb483cff2b9fb18bfb5b9a0acc2afdd44');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (7436431750526086597, 1798879728039702000, 1798879728039702001, 0, false, 'default', 'expired', '{"requests":[{"id":9905112191451026929,"wallet":"alice","tokens":["c:2"]}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (1480144672731258955, 1798879728042852000, 4952479728044305000, 0, false, 'default', 'leased', '{"requests":[{"id":17502004644717626281,"wallet":"carol","tokens":["c:1"]},{"id":1523797919153560869,"wallet":"carol","tokens":["c:10"]}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (3441664982133871395, 1798879728042852000, 4952479728044305000, 1, false, 'default', 'carol', '{"counted":["c:1","c:10"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (5477730426980727677, 1798879728046798152, 1798879728046798152, 0, true, 'default', 'pinned-ref', '{"refOf":"pinned"}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (3858547382622280767, 1798879728046180000, 4952479728046180000, 0, false, 'default', 'pinned', '{"requests":[{"id":3474338776799084513,"wallet":"alice","tokens":["c:3"]}],"ref":"pinned-ref","pinnedAt":1798879728046798152}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (7210436845732690513, 1798879728048141553, 4952479728048141553, 0, false, 'default', 'keyed', '{"requests":[{"id":8363023774234442535,"wallet":"bob","tokens":["c:4"],"key":"k","params":"\"bob\" \"EUR\" 7 3153600000000000000 0 \"\"","change":["3"]}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (6807963058393529397, 1798879728048141553, 4952479728048141553, 1, false, 'default', 'bob', '{"counted":["c:4"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (4623707823753685853, 1798879728039702000, 4952479728050586000, 1, false, 'default', 'alice', '{"counted":["c:3","c:6"],"live":1}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (1791788192565588163, 1798879728051102912, 1798879728051102912, 0, true, 'default', 'settled-ref', '{"refOf":"settled"}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (2660703238071823309, 1798879728050586000, 1798879728054450000, 0, true, 'default', 'settled', '{"ref":"settled-ref","inputs":["c:6"],"outputs":["c:7"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (5572101529249453705, 0, 1798879728055029045, 0, true, 'default', 'ahead', '{"inputs":["c:8"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (4461217776088089989, 1798879728055245503, 4952479728055245503, 0, false, 'default', 'borrowed', '{"requests":[{"id":1,"wallet":"erin","tokens":["c:9"],"at":1798879728055245503}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (1120282642045602645, 1798879728055666758, 1798879848055666758, 0, false, 'default', 'fenced', '{"fence":1798879848055666758}');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (1, 0, true, '2027-01-02 08:48:48.007176');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (2, 1, true, '2027-01-02 08:48:48.011679');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728032562837, 0, 0, 1, false, false, '', 'default', 'c:0', 'alice', 'EUR', 9, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728032869613, 0, 0, 1, false, false, '', 'default', 'c:11', 'carol', 'EUR', 3, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728033954927, 0, 0, 1, false, false, '', 'net,a\,b,é', 'c:0', 'alice', 'EUR', 9, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728033828943, 0, 0, 1, false, false, '', 'net,a\,b,é', 'c:12', 'alice', 'EUR', 115792089237316195423570985008687907853269984665640564039457584007913129639935, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728032855987, 1798879728039702001, 0, 1, false, false, 'expired', 'default', 'c:2', 'alice', 'EUR', 20, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728032235282, 4952479728042852000, 0, 1, false, false, 'leased', 'default', 'c:1', 'carol', 'EUR', 1, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728032283131, 4952479728044305000, 0, 1, false, false, 'leased', 'default', 'c:10', 'carol', 'EUR', 2, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728032832437, 4952479728046180000, 0, 1, true, false, 'pinned', 'default', 'c:3', 'alice', 'EUR', 50, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728032925296, 4952479728048141553, 0, 1, false, false, 'keyed', 'default', 'c:4', 'bob', 'EUR', 10, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728031974422, 0, 0, 1, false, true, '', 'default', 'c:5', 'alice', 'EUR', 30, '', 'a court''s order');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728055419625, 0, 0, 1, false, false, '', 'default', 'c:7', 'dave', 'EUR', 40, '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728031976991, 0, 1798879728054450000, 1, false, false, '', 'default', 'c:6', 'alice', 'EUR', 40, 'settled', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728055976811, 0, 1798879728055029045, 0, false, false, '', 'default', 'c:8', '', '', 0, 'ahead', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, holder, tms, id, wallet, type, amount, spender, reason) VALUES (1798879728055953135, 4952479728055245503, 0, 2, false, false, 'borrowed', 'default', 'c:9', 'erin', 'EUR', 5, '', '');
SELECT pg_catalog.setval('public.earmark_schema_version_id_seq', 2, true);
ALTER TABLE ONLY public.earmark_record
    ADD CONSTRAINT earmark_record_pkey PRIMARY KEY (name, kind, tms);
ALTER TABLE ONLY public.earmark_schema_version
    ADD CONSTRAINT earmark_schema_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.earmark_token
    ADD CONSTRAINT earmark_token_pkey PRIMARY KEY (id, tms);
CREATE INDEX earmark_change_xid ON public.earmark_change USING btree (xid);
CREATE INDEX earmark_record_open ON public.earmark_record USING btree (tms, created) WHERE (NOT closed);
CREATE INDEX earmark_token_unspent ON public.earmark_token USING btree (tms, wallet, type, amount, id) WHERE ((spender = ''::text) AND (origin <> 0));
