SELECT pg_catalog.set_config('search_path', '', false);
CREATE FUNCTION public.earmark_now() RETURNS bigint
    LANGUAGE sql
    AS $$ SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint * 1000 $$;
CREATE FUNCTION public.earmark_swap(self bigint, seen text, seen_at bigint, guessed_at bigint, trim_log boolean, op_news bytea[], r_new integer, r_op integer[], r_tms text[], r_kind smallint[], r_name text[], r_was bigint[], r_version bigint[], r_created bigint[], r_due bigint[], r_closed boolean[], r_body text[], t_new integer, t_op integer[], t_tms text[], t_id text[], t_was bigint[], t_version bigint[], t_holder text[], t_expires bigint[], t_pinned boolean[], t_origin smallint[], t_frozen boolean[], t_reason text[], t_spender text[], t_spent_at bigint[], t_wallet text[], t_type text[], t_amount text[], OUT clock bigint, OUT failed integer[], OUT missed integer[], OUT snapshot text, OUT their_news bytea, OUT gap boolean) RETURNS record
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
    tms text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    wallet text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    amount numeric(78,0) NOT NULL,
    holder text NOT NULL,
    spender text NOT NULL,
    reason text NOT NULL
)
WITH (fillfactor='70');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('727', 1798876226040767000, 1921397631671014256, '\x000764656661756c7405616c69636503455552016301090000f5e681ffd88cb9fb180008016301140002df9493ffd88cb9fb1800080163011e0005d4a481ffd88cb9fb180008016301280006c19dafffd88cb9fb180008016301320003a2dcafffd88cb9fb1800000764656661756c7403626f62034555520163010a00048cf590ffd88cb9fb1800000764656661756c74056361726f6c034555520163010100018dc0afffd88cb9fb18000801630102000ad0a3b9ffd88cb9fb18000801630103000b99ac9fffd88cb9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('728', 1798876226049841000, 1921397631671014256, '\x000b6e65742c615c2c622cc3a905616c69636503455552016301090000ead5eb80d98cb9fb180008016320ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff000ce4a3cc80d98cb9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('729', 1798876226064093000, 1921397631671014256, '\x000764656661756c7405616c6963650345555201630114076578706972656402e09493ffd88cb9fb18a985c98ad98cb9fb18');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('730', 1798876226090010000, 1921397631671014256, '\x000764656661756c74056361726f6c0345555201630101066c6561736564018ec0afffd88cb9fb18a8f7b5b1b6dcaedd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('731', 1798876226105460000, 1921397631671014256, '\x000764656661756c74056361726f6c0345555201630102066c65617365640ad1a3b9ffd88cb9fb1890b3e0b9b6dcaedd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('732', 1798876226140736000, 1921397631671014256, '\x000764656661756c7405616c69636503455552016301320670696e6e656403a3dcafffd88cb9fb18a88e8dcab6dcaedd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('733', 1798876226149919000, 1921397631671014256, '\x000764656661756c7405616c69636503455552016301320670696e6e656403a4dcafffd88cb9fb18ffffffffffffffff7f');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('734', 1798876226167086000, 1921397631671014256, '\x000764656661756c7403626f62034555520163010a056b65796564048df590ffd88cb9fb18f1859fd9b6dcaedd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('735', 1798876226188809000, 1921397631671014256, '\x010764656661756c7405616c696365034555520163011e0005d5a481ffd88cb9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('736', 1798876226204641000, 1921397631671014256, '\x000764656661756c7405616c696365034555520163012807736574746c656406c29dafffd88cb9fb18d0c981ebb6dcaedd44');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('737', 1798876226210847000, 1921397631671014256, '\x000764656661756c7405616c696365034555520163012807736574746c656406c39dafffd88cb9fb18ffffffffffffffff7f');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('739', 1798876226240936000, 1921397631671014256, '\x010764656661756c7405616c69636503455552016301280006c49dafffd88cb9fb1800000764656661756c74046461766503455552016301280007c09ee9ddd98cb9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('740', 1798876226250493000, 1921397631671014256, '\x010764656661756c7400000163000008d4ebfee3d98cb9fb1800');
INSERT INTO public.earmark_change (xid, at, source, news) VALUES ('741', 1798876226257411000, 1921397631671014256, '\x040764656661756c74046572696e034555520163010508626f72726f77656409c9e0ece4d98cb9fb1880d6ee81b7dcaedd44');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (7317198976259227099, 1798876226062009000, 1798876226062009001, 0, false, 'default', 'expired', '{"requests":[{"id":14485434508170943399,"wallet":"alice","tokens":["c:2"]}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (5186316099332794429, 1798876226081881000, 4952476226099354000, 0, false, 'default', 'leased', '{"requests":[{"id":15195193079686465723,"wallet":"carol","tokens":["c:1"]},{"id":330202607231435637,"wallet":"carol","tokens":["c:10"]}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (8375008972188079819, 1798876226081881000, 4952476226099354000, 1, false, 'default', 'carol', '{"counted":["c:1","c:10"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (7030195621741986053, 1798876226148537070, 1798876226148537070, 0, true, 'default', 'pinned-ref', '{"refOf":"pinned"}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (1651930025285418595, 1798876226133641000, 4952476226133641000, 0, false, 'default', 'pinned', '{"requests":[{"id":1592519132655884043,"wallet":"alice","tokens":["c:3"]}],"ref":"pinned-ref","pinnedAt":1798876226148537070}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (2476681160170541277, 1798876226165392113, 4952476226165392113, 0, false, 'default', 'keyed', '{"requests":[{"id":1732467801582457049,"wallet":"bob","tokens":["c:4"],"key":"k","params":"\"bob\" \"EUR\" 7 3153600000000000000 0 \"\"","change":["3"]}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (5834924288896648899, 1798876226165392113, 4952476226165392113, 1, false, 'default', 'bob', '{"counted":["c:4"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (2973243056866019485, 1798876226062009000, 4952476226202658000, 1, false, 'default', 'alice', '{"counted":["c:3","c:6"],"live":1}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (1438556111208550405, 1798876226209615788, 1798876226209615788, 0, true, 'default', 'settled-ref', '{"refOf":"settled"}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (1907049074969599523, 1798876226202658000, 1798876226235885000, 0, true, 'default', 'settled', '{"ref":"settled-ref","inputs":["c:6"],"outputs":["c:7"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (4491522785211400459, 0, 1798876226248892801, 0, true, 'default', 'ahead', '{"inputs":["c:8"]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (7259023867460531087, 1798876226250582784, 4952476226250582784, 0, false, 'default', 'borrowed', '{"requests":[{"id":1,"wallet":"erin","tokens":["c:9"],"at":1798876226250582784}]}');
INSERT INTO public.earmark_record (version, created, due, kind, closed, tms, name, body) VALUES (7947550149004460589, 1798876226257519943, 1798876346257519943, 0, false, 'default', 'fenced', '{"fence":1798876346257519943}');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (1, 0, true, '2027-01-02 07:50:25.938539');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (2, 1, true, '2027-01-02 07:50:25.960665');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226037773173, 0, 0, 1, false, false, 'default', 'c:0', 'alice', 'EUR', 9, '', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226038257177, 0, 0, 1, false, false, 'default', 'c:11', 'carol', 'EUR', 3, '', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226041604842, 0, 0, 1, false, false, 'net,a\,b,é', 'c:0', 'alice', 'EUR', 9, '', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226041090532, 0, 0, 1, false, false, 'net,a\,b,é', 'c:12', 'alice', 'EUR', 115792089237316195423570985008687907853269984665640564039457584007913129639935, '', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226038057568, 1798876226062009001, 0, 1, false, false, 'default', 'c:2', 'alice', 'EUR', 20, 'expired', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226038521870, 4952476226081881000, 0, 1, false, false, 'default', 'c:1', 'carol', 'EUR', 1, 'leased', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226038682065, 4952476226099354000, 0, 1, false, false, 'default', 'c:10', 'carol', 'EUR', 2, 'leased', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226038525476, 4952476226133641000, 0, 1, true, false, 'default', 'c:3', 'alice', 'EUR', 50, 'pinned', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226038020749, 4952476226165392113, 0, 1, false, false, 'default', 'c:4', 'bob', 'EUR', 10, 'keyed', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226037764693, 0, 0, 1, false, true, 'default', 'c:5', 'alice', 'EUR', 30, '', '', 'a court''s order');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226236600128, 0, 0, 1, false, false, 'default', 'c:7', 'dave', 'EUR', 40, '', '', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226038517444, 0, 1798876226235885000, 1, false, false, 'default', 'c:6', 'alice', 'EUR', 40, '', 'settled', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226249536980, 0, 1798876226248892801, 0, false, false, 'default', 'c:8', '', '', 0, '', 'ahead', '');
INSERT INTO public.earmark_token (version, expires, spent_at, origin, pinned, frozen, tms, id, wallet, type, amount, holder, spender, reason) VALUES (1798876226251337801, 4952476226250582784, 0, 2, false, false, 'default', 'c:9', 'erin', 'EUR', 5, 'borrowed', '', '');
SELECT pg_catalog.setval('public.earmark_schema_version_id_seq', 2, true);
ALTER TABLE ONLY public.earmark_record
    ADD CONSTRAINT earmark_record_pkey PRIMARY KEY (tms, kind, name);
ALTER TABLE ONLY public.earmark_schema_version
    ADD CONSTRAINT earmark_schema_version_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.earmark_token
    ADD CONSTRAINT earmark_token_pkey PRIMARY KEY (tms, id);
CREATE INDEX earmark_change_xid ON public.earmark_change USING btree (xid);
CREATE INDEX earmark_record_open ON public.earmark_record USING btree (tms, created, kind, name) WHERE (NOT closed);
CREATE INDEX earmark_token_unspent ON public.earmark_token USING btree (tms, wallet, type, amount, id) WHERE ((spender = ''::text) AND (origin <> 0));
