SELECT pg_catalog.set_config('search_path', '', false);
CREATE FUNCTION public.earmark_begin(home text, lock_wait text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    ignored text[];
BEGIN
    IF current_setting('earmark.home', true) IS DISTINCT FROM home THEN
        ignored := ARRAY[set_config('search_path', home, true)];
        ignored := earmark_settings(home, true);
    END IF;
    ignored := ARRAY[
        set_config('lock_timeout', lock_wait, true),
        CASE WHEN current_setting('synchronous_commit') NOT IN ('on', 'remote_apply') THEN set_config('synchronous_commit', 'on', true) END];
    RETURN current_setting('synchronous_standby_names') <> '';
END $$;
CREATE PROCEDURE public.earmark_commit(IN home text, IN lock_wait text, IN careful boolean, IN valid_from bigint, IN valid_until bigint, IN keys uuid[], IN was bigint[], IN versions bigint[], IN untils bigint[], IN flag_sets bigint[], IN holders text[], IN bodies text[], IN owners bytea[], IN ranks bytea[], IN ids text[], IN amounts text[], IN inserts integer[], IN updates integer[], IN deletes integer[], IN archives integer[], IN rewrites integer[], IN entry bytea, IN self bigint, IN reader bigint, IN read_from xid8, IN lingering xid8[], INOUT trim_from xid8, INOUT seen pg_snapshot, INOUT unread bytea[] DEFAULT NULL::bytea[], INOUT changed integer[] DEFAULT NULL::integer[], INOUT clock bigint DEFAULT NULL::bigint)
    LANGUAGE plpgsql
    AS $$
DECLARE
    ignored text;
    inserted int;
    updated int;
    deleted int;
BEGIN
    LOOP
        IF (current_setting('earmark.home', true) = home AND current_setting('transaction_isolation') = 'read committed'
            AND current_setting('synchronous_commit') = 'on') THEN
            ignored := set_config('lock_timeout', lock_wait, true);
        ELSE
            IF current_setting('transaction_isolation') <> 'read committed' THEN
                ROLLBACK;
                SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
            END IF;
            ignored := set_config('search_path', home, true);
            ignored := earmark_begin(home, lock_wait);
        END IF;
        IF careful THEN
            -- A row that another transaction has locked counts as changed, so only the inserts ever wait.
            changed := ARRAY(
                SELECT i FROM generate_subscripts(keys, 1) i
                WHERE was[i] <> CASE WHEN was[i] = 0
                    THEN coalesce((SELECT version FROM earmark_live WHERE key = keys[i]), (SELECT version FROM earmark_archive WHERE key = keys[i]), 0)
                    ELSE coalesce(
                        (SELECT version FROM earmark_live WHERE key = keys[i] AND version = was[i] FOR UPDATE SKIP LOCKED),
                        (SELECT version FROM earmark_archive WHERE key = keys[i] AND version = was[i] FOR UPDATE SKIP LOCKED), 0)
                END);
        END IF;
        clock := earmark_now();
        IF changed <> '{}' OR clock < valid_from OR clock >= valid_until THEN
            entry := NULL;
            EXIT;
        END IF;
        IF inserts IS NOT NULL THEN
            INSERT INTO earmark_live
            SELECT keys[abs(i)], versions[i], untils[i], flag_sets[i], holders[i], owners[i], ranks[i], ids[i], amounts[i]::numeric, bodies[i]
            FROM (SELECT unnest(inserts) i) w
            ON CONFLICT DO NOTHING;
            GET DIAGNOSTICS inserted = ROW_COUNT;
            PERFORM FROM earmark_archive WHERE key = ANY (ARRAY(SELECT keys[abs(unnest(inserts))]));
            IF FOUND OR inserted < cardinality(inserts) THEN
                IF careful THEN
                    -- These keys were absent a moment ago, so no row among them is old enough to share this xmin.
                    DELETE FROM earmark_live WHERE key = ANY (ARRAY(SELECT keys[abs(unnest(inserts))])) AND xmin = pg_current_xact_id()::xid;
                ELSE
                    ROLLBACK;
                END IF;
                careful := true;
                CONTINUE;
            END IF;
        END IF;
        IF updates IS NOT NULL THEN
            UPDATE earmark_live SET version = versions[i], until = untils[i], flags = flag_sets[i], holder = holders[i], body = bodies[i], padding = NULL
            FROM (SELECT unnest(updates) i) w WHERE key BETWEEN keys[i] AND keys[i] AND version = was[i];
            GET DIAGNOSTICS updated = ROW_COUNT;
        END IF;
        IF deletes IS NOT NULL THEN
            DELETE FROM earmark_live USING (SELECT unnest(deletes) i) w WHERE key BETWEEN keys[i] AND keys[i] AND coalesce(version, 0) = was[i];
            GET DIAGNOSTICS deleted = ROW_COUNT;
        END IF;
        IF (updated, deleted) IS DISTINCT FROM (cardinality(updates), cardinality(deletes)) THEN
            IF NOT careful THEN
                ROLLBACK;
                careful := true;
                CONTINUE;
            END IF;
            DELETE FROM earmark_archive WHERE key = ANY (ARRAY(SELECT keys[unnest(deletes)]));
        END IF;
        IF archives IS NOT NULL THEN
            INSERT INTO earmark_archive
            SELECT keys[i], versions[i], untils[i], flag_sets[i], holders[i], owners[i], ranks[i], ids[i], amounts[i]::numeric, bodies[i]
            FROM (SELECT unnest(archives) i) w;
        END IF;
        IF rewrites IS NOT NULL THEN
            INSERT INTO earmark_live
            SELECT keys[i], versions[i], untils[i], flag_sets[i], holders[i], owners[i], ranks[i], ids[i], amounts[i]::numeric, bodies[i]
            FROM unnest(rewrites) i;
        END IF;
        EXIT;
    END LOOP;
    IF entry IS NOT NULL THEN
        INSERT INTO earmark_change (xid, at, writer, changes) VALUES (pg_current_xact_id(), clock, self, entry);
    END IF;
    IF trim_from IS NOT NULL THEN
        trim_from := earmark_trim(trim_from);
    END IF;
    -- The log is read by snapshot: what the last one, seen, did not show. A sequence number would skip a transaction
    -- that commits late. Below read_from, seen showed all but the lingering ones.
    IF reader = 0 THEN
        RETURN;
    ELSIF lingering IS NULL THEN
        SELECT pg_current_snapshot(), ARRAY(
            SELECT changes FROM earmark_change WHERE xid >= read_from AND writer <> reader AND NOT pg_visible_in_snapshot(xid, seen) LIMIT 1024)
        INTO seen, unread;
    ELSE
        SELECT pg_current_snapshot(), ARRAY(
            SELECT changes FROM earmark_change WHERE xid = ANY (lingering) AND writer <> reader
            UNION ALL
            SELECT changes FROM earmark_change WHERE xid >= read_from AND writer <> reader AND NOT pg_visible_in_snapshot(xid, seen) LIMIT 1024)
        INTO seen, unread;
    END IF;
END $$;
CREATE FUNCTION public.earmark_now() RETURNS bigint
    LANGUAGE sql
    AS $$ SELECT (date_part('epoch', clock_timestamp()) * 1000000)::bigint * 1000 $$;
CREATE FUNCTION public.earmark_settings(home text, locally boolean) RETURNS text[]
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN ARRAY[
        set_config('earmark.home', home, locally),
        set_config('search_path', home, locally),
        -- Every statement is a walk of an index, whatever the statistics say of tables that churn.
        set_config('plan_cache_mode', 'force_generic_plan', locally),
        set_config('enable_seqscan', 'off', locally),
        set_config('enable_bitmapscan', 'off', locally),
        set_config('enable_hashjoin', 'off', locally),
        set_config('enable_mergejoin', 'off', locally),
        set_config('jit', 'off', locally),
        -- Only a warning tells that the wait for a standby was cancelled.
        set_config('client_min_messages', 'warning', locally)];
END $$;
CREATE FUNCTION public.earmark_trim(trim_from xid8, OUT trimmed_to xid8) RETURNS xid8
    LANGUAGE plpgsql
    AS $$
DECLARE
    cut_at bigint;
BEGIN
    IF NOT pg_try_advisory_xact_lock('earmark_change'::regclass::oid::int, 0) THEN
        RETURN;
    END IF;
    -- A transaction that commits late has an old xid, but its row is new.
    SELECT xid, at INTO trimmed_to, cut_at FROM earmark_change WHERE xid >= trim_from ORDER BY at DESC OFFSET 1024 LIMIT 1;
    IF FOUND THEN
        DELETE FROM earmark_change WHERE xid BETWEEN trim_from AND trimmed_to AND at <= cut_at;
        INSERT INTO earmark_change (xid, at, writer) VALUES (trimmed_to, cut_at, 0);
    END IF;
END $$;
CREATE TABLE public.earmark_archive (
    key uuid NOT NULL,
    version bigint,
    until bigint,
    flags bigint,
    holder text COLLATE pg_catalog."C",
    owner bytea,
    rank bytea,
    id text,
    amount numeric,
    body text
);
CREATE UNLOGGED TABLE public.earmark_change (
    xid xid8 NOT NULL,
    at bigint NOT NULL,
    writer bigint NOT NULL,
    changes bytea
)
WITH (toast_tuple_target='8160', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
ALTER TABLE ONLY public.earmark_change ALTER COLUMN changes SET STORAGE EXTERNAL;
CREATE SEQUENCE public.earmark_fence
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.earmark_live (
    key uuid NOT NULL,
    version bigint,
    until bigint,
    flags bigint,
    holder text COLLATE pg_catalog."C",
    owner bytea,
    rank bytea,
    id text,
    amount numeric,
    body text,
    padding text DEFAULT repeat(' '::text, 48)
)
WITH (fillfactor='90', autovacuum_vacuum_scale_factor='0.02', autovacuum_vacuum_cost_delay='0', vacuum_truncate='false');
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
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01ff2d4c-a868-068b-14bc-e3080fb89dbd', 4094000104705505055, 1799092849138703968, 0, '', '\x0164656661756c74000000', '\x18f7a96a0edb9e60', 'pinned-ref:0', 0, '{"wallets":["alice"],"refOf":"pinned"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('05f843cb-fe04-adc3-b510-ce9082493016', 8125815053589498753, 0, 0, '', '\x0564656661756c74000000', '\x18f7a96a0f1319a0', 'event:1', 0, '{"kind":"freeze","actor":"root","reason":"a court''s order","ids":["c:5"],"wallets":["alice"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01d13929-658e-a6fb-dead-67ac5c28a6ba', 1356128649552979277, 1799092849146502160, 0, '', '\x0164656661756c74000000', '\x18f7a96a0f529c10', 'settled-ref:0', 0, '{"wallets":["alice"],"refOf":"settled"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00671c63-f8b5-0a67-7b19-bbc789510f13', 1799092849125846952, 1799092849147502000, 1, 'settled', '\x0064656661756c7400616c6963650045555200', '\x18f7a96a0f61ddb0', 'c:6', 40, '');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('012a19a4-2780-4af2-40c9-fd4c312f11f6', 2142480032627317699, 1799092849145958000, 0, '', '\x0164656661756c74000000', '\x18f7a96a0f61ddb0', 'settled:0', 0, '{"wallets":["alice"],"ref":"settled-ref","inputs":["c:6"],"outputs":["c:7"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('001fb0d4-3ae1-00cf-6a81-b0f07fd9ef45', 1799092849148312000, 1799092849148312000, 0, 'ahead', '\x0064656661756c74000000', '\x18f7a96a0f6e39c0', 'c:8', 0, '');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01db62f8-6f98-0c14-6597-d245cc4d268c', 134995452420215755, 1799092849148312000, 0, '', '\x0164656661756c74000000', '\x18f7a96a0f6e39c0', 'ahead:0', 0, '{"wallets":[""],"inputs":["c:8"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('046c06a7-5776-621f-af6e-89fed6311931', 2114062806967706673, 0, 0, '', '\x047633000000', '\x18f7a96a0f885d28', 'c:0', 0, '"m/84''/0 \"é\""');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('018c31bd-b213-67d2-440b-e602cc016775', 4431141570727852109, 1799092849151960372, 0, '', '\x017633000000', '\x18f7a96a0fa5e534', 'cheap:0', 0, '{"wallets":["bob"],"refOf":"bumped"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01d8a786-1b5d-e2c2-48b4-c07d799fca7e', 1403424643723652379, 1799092849152912000, 0, '', '\x017633000000', '\x18f7a96a0fb46a80', 'dear:0', 0, '{"wallets":["bob"],"refOf":"bumped"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0508a7a7-3ad5-7cc7-c398-a88a5b5d7c17', 2632217024518995763, 0, 0, '', '\x057633000000', '\x18f7a96a0fb46a80', 'event:1', 0, '{"kind":"replace","actor":"root","reason":"replaces cheap","tx":"bumped","ref":"dear","ids":["c:2"],"wallets":["bob"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01e590aa-8537-d05e-3ad3-8df82b801c44', 6350067548187009247, 1799092849154701901, 0, '', '\x017633000000', '\x18f7a96a0fcfba4d', 'lost:0', 0, '{"wallets":["carol"],"refOf":"displaced"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00b9f210-1bb5-3bca-1ed9-ba15bfad79e9', 1799092849150028075, 1799092849155716000, 1, 'rival', '\x007633006361726f6c0045555200', '\x18f7a96a0fdf33a0', 'c:3', 4, '{"displaced":"displaced"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01343a06-6bd5-33cf-d693-6ee66f75c33d', 875934821089372587, 1799092849155716000, 0, '', '\x017633000000', '\x18f7a96a0fdf33a0', 'rival:0', 0, '{"wallets":["carol"],"inputs":["c:3"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('058f900a-6d8c-8b71-7af6-7521b5c49605', 66108177311181575, 0, 0, '', '\x057633000000', '\x18f7a96a0fdf33a0', 'event:2', 0, '{"kind":"displaced","actor":"root","tx":"displaced","by":"rival","ids":["c:3"],"wallets":["carol"]}');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153450', 1799092849127281000, 13986900, '\x0001d4d8d5060764656661756c7405616c6963650345555200000163010900a5c7ddf0a0adeafb180018010163011402a5cfddf0a0adeafb180018010163011e05a5d7ddf0a0adeafb180018010163012806a5dfddf0a0adeafb180018010163013203a5e7ddf0a0adeafb18001001d4d8d5060764656661756c7403626f62034555520163010a04a5efddf0a0adeafb18001001d4d8d5060764656661756c74056361726f6c034555520163010101a5f7ddf0a0adeafb18001801016301020aa5ffddf0a0adeafb18001801016301030ba587def0a0adeafb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153451', 1799092849130047000, 13986900, '\x0001d4d8d5060b6e65742c615c2c622cc3a905616c696365034555520000016301090089a3b7f1a0adeafb18001801016320ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff0c89abb7f1a0adeafb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153452', 1799092849133947000, 13986900, '\x0011d4d8d5060764656661756c7405616c69636503455552076578706972656489e6a0f4a0adeafb180163011402a6cfddf0a0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153453', 1799092849135763000, 13986900, '\x0011d4d8d5060764656661756c74056361726f6c03455552066c6561736564d8c8dc92fefcdfdd440163010101a6f7ddf0a0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153454', 1799092849137134000, 13986900, '\x0011d4d8d5060764656661756c74056361726f6c03455552066c6561736564f0beb093fefcdfdd44016301020aa6ffddf0a0adeafb1802');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153455', 1799092849138283000, 13986900, '\x0011d4d8d5060764656661756c7405616c696365034555520670696e6e6564e08ff993fefcdfdd440163013203a6e7ddf0a0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153456', 1799092849138851000, 13986900, '\x0011d4d8d5060764656661756c7405616c696365034555520670696e6e6564ffffffffffffffff7f0163013203a7e7ddf0a0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153457', 1799092849141072000, 13986900, '\x0011d4d8d5060764656661756c7403626f6203455552056b65796564c893a195fefcdfdd440163010a04a6efddf0a0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153458', 1799092849142678000, 13986900, '\x0005d4d8d5060764656661756c7405616c6963650345555200000163011e05a6d7ddf0a0adeafb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153459', 1799092849145021000, 13986900, '\x0001d4d8d5060764656661756c7405616c6963650345555200000163011402a7cfddf0a0adeafb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153460', 1799092849146167000, 13986900, '\x0011d4d8d5060764656661756c7405616c6963650345555207736574746c6564f09cd997fefcdfdd440163012806a6dfddf0a0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153461', 1799092849146673000, 13986900, '\x0011d4d8d5060764656661756c7405616c6963650345555207736574746c6564ffffffffffffffff7f0163012806a7dfddf0a0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153462', 1799092849147742000, 13986900, '\x0401d4d8d5060764656661756c7405616c6963650345555207736574746c6564b0bb87fba0adeafb180163012806a8dfddf0a0adeafb18000001d4d8d5060764656661756c7404646176650345555200000163012807b0bb87fba0adeafb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153463', 1799092849148470000, 13986900, '\x0400d4d8d5060764656661756c740000056168656164c0f3b8fba0adeafb1801630008c0f3b8fba0adeafb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153464', 1799092849149008000, 13986900, '\x0002d4d8d5060764656661756c74046572696e0345555208626f72726f776564b69bf398fefcdfdd440163010509b69bc3fba0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153466', 1799092849150261000, 13986900, '\x0009d4d8d50602763305616c6963650345555200000163010100a8baa1fca0adeafb180018050163010201a8c2a1fca0adeafb18001001d4d8d50602763303626f62034555520163010302a8caa1fca0adeafb18001001d4d8d506027633056361726f6c034555520163010403a8d2a1fca0adeafb18001001d4d8d5060276330777616c6c657430034555520163010504a8daa1fca0adeafb18001001d4d8d5060276330777616c6c657431034555520163010505a8e2a1fca0adeafb18001001d4d8d5060276330777616c6c657432034555520163010506a8eaa1fca0adeafb18001001d4d8d5060276330777616c6c657433034555520163010507a8f2a1fca0adeafb18001001d4d8d5060276330777616c6c657434034555520163010508a8faa1fca0adeafb18001001d4d8d5060276330777616c6c657435034555520163010509a882a2fca0adeafb18001001d4d8d5060276330777616c6c65743603455552016301050aa88aa2fca0adeafb18001001d4d8d5060276330777616c6c65743703455552016301050ba892a2fca0adeafb18001001d4d8d5060276330777616c6c65743803455552016301050ca89aa2fca0adeafb18001001d4d8d5060276330777616c6c65743903455552016301050da8a2a2fca0adeafb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153467', 1799092849151615000, 13986900, '\x0011d4d8d50602763303626f62034555520662756d706564c8e1cfc3bfb2eafb180163010302a9caa1fca0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153468', 1799092849152129000, 13986900, '\x0011d4d8d50602763303626f62034555520662756d706564ffffffffffffffff7f0163010302aacaa1fca0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153469', 1799092849153144000, 13986900, '\x0011d4d8d50602763303626f62034555520662756d706564ffffffffffffffff7f0163010302abcaa1fca0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153470', 1799092849154319000, 13986900, '\x0011d4d8d506027633056361726f6c0345555209646973706c61636564b898f4c4bfb2eafb180163010403a9d2a1fca0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153471', 1799092849154872000, 13986900, '\x0011d4d8d506027633056361726f6c0345555209646973706c61636564ffffffffffffffff7f0163010403aad2a1fca0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153472', 1799092849155946000, 13986900, '\x0401d4d8d506027633056361726f6c0345555205726976616ca0e7fcfea0adeafb180163010403abd2a1fca0adeafb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153473', 1799092849157395000, 13986900, '\x0011d4d8d5060276330777616c6c65743003455552046d616e79e08b899dfefcdfdd440163010504a9daa1fca0adeafb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153474', 1799092849158664000, 13986900, '\x0011d4d8d5060276330777616c6c65743103455552046d616e79f0f8d29dfefcdfdd440163010505a9e2a1fca0adeafb1802');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153475', 1799092849159811000, 13986900, '\x0011d4d8d5060276330777616c6c65743203455552046d616e79f09d9a9efefcdfdd440163010506a9eaa1fca0adeafb1803');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153476', 1799092849161134000, 13986900, '\x0011d4d8d5060276330777616c6c65743303455552046d616e7998f1e99efefcdfdd440163010507a9f2a1fca0adeafb1804');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153477', 1799092849162487000, 13986900, '\x0011d4d8d5060276330777616c6c65743403455552046d616e79f0abbc9ffefcdfdd440163010508a9faa1fca0adeafb1805');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153478', 1799092849163731000, 13986900, '\x0011d4d8d5060276330777616c6c65743503455552046d616e79809f84a0fefcdfdd440163010509a982a2fca0adeafb1806');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153479', 1799092849165001000, 13986900, '\x0011d4d8d5060276330777616c6c65743603455552046d616e79c891d4a0fefcdfdd44016301050aa98aa2fca0adeafb1807');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153480', 1799092849166316000, 13986900, '\x0011d4d8d5060276330777616c6c65743703455552046d616e79a8f9a4a1fefcdfdd44016301050ba992a2fca0adeafb1808');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153481', 1799092849168161000, 13986900, '\x0011d4d8d5060276330777616c6c65743803455552046d616e79f09a8fa2fefcdfdd44016301050ca99aa2fca0adeafb1809');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('3153482', 1799092849169864000, 13986900, '\x0011d4d8d5060276330777616c6c65743903455552046d616e7990fcf6a2fefcdfdd44016301050da9a2a2fca0adeafb180a');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('003e7cf8-52f5-6a83-6024-553fce0ac57d', 1799092849125852069, 0, 1, '', '\x0064656661756c74006361726f6c0045555200', '\x01330000000000000000', 'c:11', 3, '', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('009e185f-f0af-fd24-0a15-487f593399d2', 1799092849125843877, 0, 1, '', '\x0064656661756c7400616c6963650045555200', '\x01390000000000000000', 'c:0', 9, '', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('003ace39-47ab-e8cb-16a2-93263cce8d80', 1799092849127313801, 0, 1, '', '\x006e65742c615c2c622cc3a900616c6963650045555200', '\x01390000000000000000', 'c:0', 9, '', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00d4e062-1c01-3198-66d1-2528ebad1d54', 1799092849127314825, 0, 1, '', '\x006e65742c615c2c622cc3a900616c6963650045555200', '\x4e3131353739323038393233373331363139353432333537303938353030383638373930373835333236393938343636353634303536343033393435373538343030373931333132393633393933350000000000000000', 'c:12', 115792089237316195423570985008687907853269984665640564039457584007913129639935, '', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('012d5318-124a-849b-0f6f-3dd9d70adf9c', 6788706968278127935, 1799092849133237001, 0, '', '\x0164656661756c74000000', '\x013018f7a96a0e883308', 'expired:0', 0, '{"wallets":["alice"],"requests":[{"serial":1,"wallet":"alice","tokens":["c:2"],"id":961172452605597891}],"listed":1,"serial":1,"claimedAt":1799092849133237000}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00b79d46-89ce-8aac-efa3-7468fb0cca7f', 1799092849147502000, 0, 1, '', '\x0064656661756c7400646176650045555200', '\x0234300000000000000000', 'c:7', 40, '', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('0024fb10-3a88-025c-e842-c74feeeedcff', 1799092849125850022, 4952692849135527000, 273, 'leased', '\x0064656661756c74006361726f6c0045555200', '\x01310000000000000000', 'c:1', 1, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00863564-657c-66b1-9f65-e7bb55c73f21', 1799092849125851046, 4952692849136902000, 529, 'leased', '\x0064656661756c74006361726f6c0045555200', '\x01320000000000000000', 'c:10', 2, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('01b941de-5ce1-2766-1d9b-a46b5a196e0e', 4581510683882951749, 4952692849136902000, 0, '', '\x0164656661756c74000000', '\x013018f7a96a0eab2458', 'leased:0', 0, '{"wallets":["carol"],"requests":[{"serial":1,"wallet":"carol","tokens":["c:1"],"id":961172468359834933},{"serial":2,"wallet":"carol","tokens":["c:10"],"id":961172497814446198}],"listed":2,"serial":2,"claimedAt":1799092849136902000}', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('025e16aa-96f2-b7ea-26de-f890cf9599be', 2310472016374677445, 4952692849135527000, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'carol:0', 0, '{"held":2}', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('020dc0d5-fb0b-db6b-1ba4-432c9dea00a9', 3599848653096876999, 4952692849145958000, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'alice:0', 0, '{"held":1}', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00dd7320-d38d-d2fe-a3ce-774b887e33c2', 1799092849125847975, 9223372036854775807, 273, 'pinned', '\x0064656661756c7400616c6963650045555200', '\x0235300000000000000000', 'c:3', 50, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('013e2d97-6182-b054-f275-af27471332c6', 7661337841348464291, 4952692849138092000, 0, '', '\x0164656661756c74000000', '\x013018f7a96a0ed247e0', 'pinned:0', 0, '{"wallets":["alice"],"requests":[{"serial":1,"wallet":"alice","tokens":["c:3"],"id":961172491865016310}],"listed":1,"serial":1,"claimedAt":1799092849138092000,"pinnedAt":1799092849138703968,"ref":"pinned-ref"}', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('01f9fd30-6879-2b5c-cea6-3c8884bccb68', 7098013193628007855, 4952692849140845000, 0, '', '\x0164656661756c74000000', '\x013018f7a96a0efc49c8', 'keyed:0', 0, '{"wallets":["bob"],"requests":[{"serial":1,"wallet":"bob","tokens":["c:4"],"id":961172453205327114,"key":"k","params":"\"bob\" \"EUR\" 7 3153600000000000000 0 \"\"","change":["3"]}],"listed":1,"serial":1,"claimedAt":1799092849140845000}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('02765b3a-c53e-dd2f-5de5-86d16dd40ed6', 2517998685739068413, 4952692849140845000, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'bob:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00acf4d0-d594-152d-8b14-65a1e8dcdc70', 1799092849125848998, 4952692849140845000, 273, 'keyed', '\x0064656661756c7400626f620045555200', '\x0231300000000000000000', 'c:4', 10, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('06ffa043-cfe2-b8e3-f0e8-6d01d3cd0258', 8527674439282264685, 0, 0, '', '\x0664656661756c74000000', '\x01300000000000000000', 'event:0', 0, '1', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('0006977d-8efa-191d-fb4e-49cd84d88c91', 1799092849125845926, 0, 5, '', '\x0064656661756c7400616c6963650045555200', '\x0233300000000000000000', 'c:5', 30, '{"reason":"a court''s order","frozenAt":1799092849142340000}', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('0010280c-3857-64db-0e51-35b8f2c7ab5e', 1799092849125844903, 0, 1, '', '\x0064656661756c7400616c6963650045555200', '\x0232300000000000000000', 'c:2', 20, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00125eaa-91c2-a814-dfb6-fa1b6d581b6c', 1799092849150027051, 9223372036854775807, 273, 'bumped', '\x00763300626f620045555200', '\x01330000000000000000', 'c:2', 3, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00387d8e-be5f-4910-b396-46cd94bd0e47', 1799092849150030121, 4952692849158438000, 529, 'many', '\x0076330077616c6c6574310045555200', '\x01350000000000000000', 'c:5', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00043c71-a7a1-d3ba-3cb6-b10b598f2de2', 1799092849150031145, 4952692849159606000, 785, 'many', '\x0076330077616c6c6574320045555200', '\x01350000000000000000', 'c:6', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00da2203-71a6-e51a-55ae-24f0357b17d4', 1799092849148480950, 4952692849148480950, 258, 'borrowed', '\x0064656661756c74006572696e0045555200', '\x01350000000000000000', 'c:9', 5, '', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('0193bc6c-9801-a1d1-c363-5df801be1999', 5875052188662096199, 4952692849148480950, 0, '', '\x0164656661756c74000000', '\x013018f7a96a0f70cdb6', 'borrowed:0', 0, '{"wallets":["erin"],"requests":[{"serial":1,"wallet":"erin","tokens":["c:9"],"id":1,"at":1799092849148480950}],"listed":1,"serial":1,"claimedAt":1799092849148480950}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('01fb54d1-437c-7476-5907-983073da647e', 6954871801620326055, 1799092969149400000, 0, '', '\x0164656661756c74000000', '\x013018f7a96a0f7ed3c0', 'fenced:0', 0, '{"fence":1799092969149400000}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('006c06a7-5776-621f-af6e-89fed6311931', 1799092849150025000, 0, 9, '', '\x00763300616c6963650045555200', '\x01310000000000000000', 'c:0', 1, '', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00b6e7d5-5ba5-2f1c-5103-a677cc770039', 1799092849150026024, 0, 5, '', '\x00763300616c6963650045555200', '\x01320000000000000000', 'c:1', 2, '{"reason":"unconfirmed","frozenAt":1799092849150025000,"onArrival":true}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('006ae454-6506-795d-48c7-beb7028924db', 1799092849150032169, 4952692849160911000, 1041, 'many', '\x0076330077616c6c6574330045555200', '\x01350000000000000000', 'c:7', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00192f2b-3e19-4de5-7d2a-689e8dda54c2', 1799092849150033193, 4952692849162262000, 1297, 'many', '\x0076330077616c6c6574340045555200', '\x01350000000000000000', 'c:8', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('002173cb-8041-d51d-5890-8f07804d2c7f', 1799092849150034217, 4952692849163440000, 1553, 'many', '\x0076330077616c6c6574350045555200', '\x01350000000000000000', 'c:9', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('005d0728-c178-5e45-b8b5-2a30ebbf486e', 1799092849150035241, 4952692849164749000, 1809, 'many', '\x0076330077616c6c6574360045555200', '\x01350000000000000000', 'c:10', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('07a96baf-b9b1-df6f-df6e-4c4fe8c6f8f7', 4501030141252935895, 0, 0, '', '\x077633000000', '\x01300000000000000000', 'indexer:0', 0, '{"position":"100"}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('0210ecde-a92c-366a-7a06-1e674f75fc2e', 8299003980589727449, 1799093029151437000, 0, '', '\x027633000000', '\x01300000000000000000', 'bob:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('02cd3fe8-f16e-a907-4e30-f898fc938ef5', 645298412736957993, 4952692849162262000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet4:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('017d5ab8-a4ea-0011-c4b7-6cb1f4688f2f', 1786099918445059873, 1799093029151437000, 0, '', '\x017633000000', '\x013018f7a96a0f9de8c8', 'bumped:0', 0, '{"wallets":["bob"],"requests":[{"serial":1,"wallet":"bob","tokens":["c:2"],"id":961172498487082713}],"listed":1,"serial":1,"claimedAt":1799092849151437000,"pinnedAt":1799092849151960372,"ref":"dear","versions":[{"ref":"cheap","inputs":["c:2"]},{"ref":"dear","inputs":["c:2"]}]}', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('02e1413b-c539-565c-8a62-b9eaaa4e136b', 1788895979898676905, 4952692849166073000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet7:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('025aa932-2afc-2dfb-d1e3-cfc348a7587c', 7004981206980754373, 4952692849163440000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet5:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00e73e6c-45ee-402a-9514-240b22a1ee36', 1799092849150036265, 4952692849166073000, 2065, 'many', '\x0076330077616c6c6574370045555200', '\x01350000000000000000', 'c:11', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('0f549b72-a3bd-b1a2-9588-090d4c82f9f0', 8693468772518962611, 0, 0, '', '\x0f7633006361726f6c0000', '\x01300000000000000000', 'displaced:0', 0, '', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('01549b72-a3bd-b1a2-9588-090d4c82f9f0', 8866125318767223279, 1799093029154131000, 0, '', '\x017633000000', '\x013018f7a96a0fc70438', 'displaced:0', 0, '{"wallets":["carol"],"requests":[{"serial":1,"wallet":"carol","tokens":["c:3"],"id":961172482247476769}],"listed":1,"serial":1,"claimedAt":1799092849154131000,"pinnedAt":1799092849154701901,"ref":"lost","lost":[{"id":"c:3","by":"rival"}]}', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('068fd608-3b0b-883e-c38f-721571da0e8f', 5973463252187958795, 0, 0, '', '\x067633000000', '\x01300000000000000000', 'event:0', 0, '2', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('02d8e378-91a7-d34c-90d7-4bb941853ee4', 611757862321152219, 4952692849157228000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet0:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00f50603-477d-735f-7269-d166507aa645', 1799092849150029097, 4952692849157228000, 273, 'many', '\x0076330077616c6c6574300045555200', '\x01350000000000000000', 'c:4', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('02e6e3fa-2923-7160-4cae-3726b1c025d5', 1924545996807392101, 4952692849158438000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet1:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('024884fb-da7e-fe98-01b2-fa99156711bb', 6590142635257556547, 4952692849164749000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet6:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('02a46914-991f-6250-9c02-ebc3296fef10', 4651681977279286905, 4952692849159606000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet2:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00c52a15-9f26-f46b-bf58-efa097ecb8a3', 1799092849150038313, 4952692849169514000, 2577, 'many', '\x0076330077616c6c6574390045555200', '\x01350000000000000000', 'c:13', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('0280a889-e060-80a0-1b0c-f9a34ca5e987', 6257820463910325477, 4952692849160911000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet3:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('02138570-0ac6-5a89-76ee-4289f4c6f6a4', 7970632470045666869, 4952692849167814000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet8:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('03d06c41-b5cc-85cf-7f92-417b67bb93a5', 5745795476018887179, 0, 0, '', '\x037633000000', '\x01300000000000000000', 'many:116', 0, '[{"serial":9,"wallet":"wallet8","tokens":["c:12"],"id":961172458019536161,"key":"wallet8","params":"\"wallet8\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}]', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('00cc1448-54a7-25e7-e1ba-345f809949a3', 1799092849150037289, 4952692849167814000, 2321, 'many', '\x0076330077616c6c6574380045555200', '\x01350000000000000000', 'c:12', 5, '', NULL);
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('02e1cf6e-3bf5-ecc6-be62-a8156730096b', 1466081689496498209, 4952692849169514000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet9:0', 0, '{"held":1}', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('0342835d-e52a-f5e9-564f-71c4d415cd95', 942076814820625663, 0, 0, '', '\x037633000000', '\x01300000000000000000', 'many:226', 0, '[{"serial":10,"wallet":"wallet9","tokens":["c:13"],"id":961172464735890793,"key":"wallet9","params":"\"wallet9\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}]', '                                                ');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body, padding) VALUES ('013a25d0-d02d-888c-f25c-55bcf1376950', 1386040621400582557, 4952692849169514000, 0, '', '\x017633000000', '\x013018f7a96a0ff645e0', 'many:0', 0, '{"wallets":["wallet0","wallet1","wallet2","wallet3","wallet4","wallet5","wallet6","wallet7","wallet8","wallet9"],"requests":[{"serial":1,"wallet":"wallet0","tokens":["c:4"],"id":961172494601204414,"key":"wallet0","params":"\"wallet0\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":2,"wallet":"wallet1","tokens":["c:5"],"id":961172450606843858,"key":"wallet1","params":"\"wallet1\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":3,"wallet":"wallet2","tokens":["c:6"],"id":961172453798301595,"key":"wallet2","params":"\"wallet2\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":4,"wallet":"wallet3","tokens":["c:7"],"id":961172476856493397,"key":"wallet3","params":"\"wallet3\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":5,"wallet":"wallet4","tokens":["c:8"],"id":961172468048433625,"key":"wallet4","params":"\"wallet4\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":6,"wallet":"wallet5","tokens":["c:9"],"id":961172472371792518,"key":"wallet5","params":"\"wallet5\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":7,"wallet":"wallet6","tokens":["c:10"],"id":961172479780258193,"key":"wallet6","params":"\"wallet6\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":8,"wallet":"wallet7","tokens":["c:11"],"id":961172450102844982,"key":"wallet7","params":"\"wallet7\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}],"pages":"dOI=","listed":10,"serial":10,"claimedAt":1799092849169514000}', NULL);
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (1, 0, true, '2027-01-04 20:00:49.073632');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (2, 1, true, '2027-01-04 20:00:49.078838');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (3, 2, true, '2027-01-04 20:00:49.092954');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (4, 3, true, '2027-01-04 20:00:49.09607');
SELECT pg_catalog.setval('public.earmark_fence', 1, false);
SELECT pg_catalog.setval('public.earmark_schema_version_id_seq', 4, true);
ALTER TABLE ONLY public.earmark_archive
    ADD CONSTRAINT earmark_archive_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.earmark_live
    ADD CONSTRAINT earmark_live_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.earmark_schema_version
    ADD CONSTRAINT earmark_schema_version_pkey PRIMARY KEY (id);
CREATE INDEX earmark_archive_order ON public.earmark_archive USING btree (owner, rank, key) WITH (deduplicate_items=off) WHERE (owner IS NOT NULL);
CREATE INDEX earmark_change_xid ON public.earmark_change USING btree (xid);
CREATE INDEX earmark_live_order ON public.earmark_live USING btree (owner, rank, key) WITH (deduplicate_items=off) WHERE (owner IS NOT NULL);
