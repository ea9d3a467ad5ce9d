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
                DELETE FROM earmark_live WHERE key = ANY (ARRAY(SELECT keys[abs(unnest(inserts))])) AND xmin = pg_current_xact_id()::xid;
                careful := true;
                CONTINUE;
            END IF;
        END IF;
        IF updates IS NOT NULL THEN
            UPDATE earmark_live SET version = versions[i], until = untils[i], flags = flag_sets[i], holder = holders[i], body = bodies[i]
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
    IF lingering IS NULL THEN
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
    body text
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
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01ff2d4c-a868-068b-14bc-e3080fb89dbd', 5841926438425293041, 1798920170209481236, 0, '', '\x0164656661756c74000000', '\x18f70c5d1c9f1214', 'pinned-ref:0', 0, '{"wallets":["alice"],"refOf":"pinned"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('05f843cb-fe04-adc3-b510-ce9082493016', 6964510265341651621, 0, 0, '', '\x0564656661756c74000000', '\x18f70c5d1cca5360', 'event:1', 0, '{"kind":"freeze","actor":"root","reason":"a court''s order","ids":["c:5"],"wallets":["alice"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01d13929-658e-a6fb-dead-67ac5c28a6ba', 7648396102892351009, 1798920170215394272, 0, '', '\x0164656661756c74000000', '\x18f70c5d1cf94be0', 'settled-ref:0', 0, '{"wallets":["alice"],"refOf":"settled"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00671c63-f8b5-0a67-7b19-bbc789510f13', 1798920170198955994, 1798920170216228000, 1, 'settled', '\x0064656661756c7400616c6963650045555200', '\x18f70c5d1d0604a0', 'c:6', 40, '');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('012a19a4-2780-4af2-40c9-fd4c312f11f6', 3010772542248371335, 1798920170214860000, 0, '', '\x0164656661756c74000000', '\x18f70c5d1d0604a0', 'settled:0', 0, '{"wallets":["alice"],"ref":"settled-ref","inputs":["c:6"],"outputs":["c:7"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('001fb0d4-3ae1-00cf-6a81-b0f07fd9ef45', 1798920170216832000, 1798920170216832000, 0, 'ahead', '\x0064656661756c74000000', '\x18f70c5d1d0f3c00', 'c:8', 0, '');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01db62f8-6f98-0c14-6597-d245cc4d268c', 6203410880949943797, 1798920170216832000, 0, '', '\x0164656661756c74000000', '\x18f70c5d1d0f3c00', 'ahead:0', 0, '{"wallets":[""],"inputs":["c:8"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('046c06a7-5776-621f-af6e-89fed6311931', 1769903041215339995, 0, 0, '', '\x047633000000', '\x18f70c5d1d223760', 'c:0', 0, '"m/84''/0 \"é\""');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('018c31bd-b213-67d2-440b-e602cc016775', 7860614371572847269, 1798920170219648071, 0, '', '\x017633000000', '\x18f70c5d1d3a3447', 'cheap:0', 0, '{"wallets":["bob"],"refOf":"bumped"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01d8a786-1b5d-e2c2-48b4-c07d799fca7e', 9150870381594644017, 1798920170220361000, 0, '', '\x017633000000', '\x18f70c5d1d451528', 'dear:0', 0, '{"wallets":["bob"],"refOf":"bumped"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0508a7a7-3ad5-7cc7-c398-a88a5b5d7c17', 4901490435675571003, 0, 0, '', '\x057633000000', '\x18f70c5d1d451528', 'event:1', 0, '{"kind":"replace","actor":"root","reason":"replaces cheap","tx":"bumped","ref":"dear","ids":["c:2"],"wallets":["bob"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01e590aa-8537-d05e-3ad3-8df82b801c44', 805041754041027251, 1798920170222220996, 0, '', '\x017633000000', '\x18f70c5d1d6176c4', 'lost:0', 0, '{"wallets":["carol"],"refOf":"displaced"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00b9f210-1bb5-3bca-1ed9-ba15bfad79e9', 1798920170218079075, 1798920170223108000, 1, 'rival', '\x007633006361726f6c0045555200', '\x18f70c5d1d6effa0', 'c:3', 4, '{"displaced":"displaced"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01343a06-6bd5-33cf-d693-6ee66f75c33d', 2724142266954408553, 1798920170223108000, 0, '', '\x017633000000', '\x18f70c5d1d6effa0', 'rival:0', 0, '{"wallets":["carol"],"inputs":["c:3"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('058f900a-6d8c-8b71-7af6-7521b5c49605', 7353676464680011301, 0, 0, '', '\x057633000000', '\x18f70c5d1d6effa0', 'event:2', 0, '{"kind":"displaced","actor":"root","tx":"displaced","by":"rival","ids":["c:3"],"wallets":["carol"]}');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260313', 1798920170200024000, 102926493, '\x00019d918a310764656661756c7405616c6963650345555200000163010900d7d7f9dfd18bc3fb180018010163011402d7dff9dfd18bc3fb180018010163011e05d7e7f9dfd18bc3fb180018010163012806d7eff9dfd18bc3fb180018010163013203d7f7f9dfd18bc3fb180010019d918a310764656661756c7403626f62034555520163010a04d7fff9dfd18bc3fb180010019d918a310764656661756c74056361726f6c034555520163010101d787fadfd18bc3fb18001801016301020ad78ffadfd18bc3fb18001801016301030bd797fadfd18bc3fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260314', 1798920170201820000, 102926493, '\x00019d918a310b6e65742c615c2c622cc3a905616c6963650345555200000163010900e681bde0d18bc3fb18001801016320ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff0ce689bde0d18bc3fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260315', 1798920170204838000, 102926493, '\x00119d918a310764656661756c7405616c696365034555520765787069726564819fc2e2d18bc3fb180163011402d8dff9dfd18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260316', 1798920170206731000, 102926493, '\x00119d918a310764656661756c74056361726f6c03455552066c65617365648096f280afdbb8dd440163010101d887fadfd18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260317', 1798920170207952000, 102926493, '\x00119d918a310764656661756c74056361726f6c03455552066c6561736564809dc381afdbb8dd44016301020ad88ffadfd18bc3fb1802');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260318', 1798920170209153000, 102926493, '\x00119d918a310764656661756c7405616c696365034555520670696e6e6564c8a48c82afdbb8dd440163013203d8f7f9dfd18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260319', 1798920170209668000, 102926493, '\x00119d918a310764656661756c7405616c696365034555520670696e6e6564ffffffffffffffff7f0163013203d9f7f9dfd18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260320', 1798920170211539000, 102926493, '\x00119d918a310764656661756c7403626f6203455552056b65796564a8c39e83afdbb8dd440163010a04d8fff9dfd18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260321', 1798920170212503000, 102926493, '\x00059d918a310764656661756c7405616c6963650345555200000163011e05d8e7f9dfd18bc3fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260322', 1798920170214089000, 102926493, '\x00019d918a310764656661756c7405616c6963650345555200000163011402d9dff9dfd18bc3fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260323', 1798920170215072000, 102926493, '\x00119d918a310764656661756c7405616c6963650345555207736574746c6564e0c9f484afdbb8dd440163012806d8eff9dfd18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260324', 1798920170215551000, 102926493, '\x00119d918a310764656661756c7405616c6963650345555207736574746c6564ffffffffffffffff7f0163012806d9eff9dfd18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260325', 1798920170216402000, 102926493, '\x04019d918a310764656661756c7405616c6963650345555207736574746c6564a08998e8d18bc3fb180163012806daeff9dfd18bc3fb180000019d918a310764656661756c7404646176650345555200000163012807a08998e8d18bc3fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260326', 1798920170216950000, 102926493, '\x04009d918a310764656661756c74000005616865616480f8bce8d18bc3fb180163000880f8bce8d18bc3fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260327', 1798920170217283000, 102926493, '\x00029d918a310764656661756c74046572696e0345555208626f72726f776564dc83f585afdbb8dd440163010509dc83c5e8d18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260329', 1798920170218264000, 102926493, '\x00099d918a3102763305616c6963650345555200000163010100e0ee88e9d18bc3fb180018050163010201e0f688e9d18bc3fb180010019d918a3102763303626f62034555520163010302e0fe88e9d18bc3fb180010019d918a31027633056361726f6c034555520163010403e08689e9d18bc3fb180010019d918a310276330777616c6c657430034555520163010504e08e89e9d18bc3fb180010019d918a310276330777616c6c657431034555520163010505e09689e9d18bc3fb180010019d918a310276330777616c6c657432034555520163010506e09e89e9d18bc3fb180010019d918a310276330777616c6c657433034555520163010507e0a689e9d18bc3fb180010019d918a310276330777616c6c657434034555520163010508e0ae89e9d18bc3fb180010019d918a310276330777616c6c657435034555520163010509e0b689e9d18bc3fb180010019d918a310276330777616c6c65743603455552016301050ae0be89e9d18bc3fb180010019d918a310276330777616c6c65743703455552016301050be0c689e9d18bc3fb180010019d918a310276330777616c6c65743803455552016301050ce0ce89e9d18bc3fb180010019d918a310276330777616c6c65743903455552016301050de0d689e9d18bc3fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260330', 1798920170219299000, 102926493, '\x00119d918a3102763303626f62034555520662756d706564f080a4b0f090c3fb180163010302e1fe88e9d18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260331', 1798920170219797000, 102926493, '\x00119d918a3102763303626f62034555520662756d706564ffffffffffffffff7f0163010302e2fe88e9d18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260332', 1798920170220539000, 102926493, '\x00119d918a3102763303626f62034555520662756d706564ffffffffffffffff7f0163010302e3fe88e9d18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260333', 1798920170221804000, 102926493, '\x00119d918a31027633056361726f6c0345555209646973706c61636564b8a1b8b1f090c3fb180163010403e18689e9d18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260334', 1798920170222396000, 102926493, '\x00119d918a31027633056361726f6c0345555209646973706c61636564ffffffffffffffff7f0163010403e28689e9d18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260335', 1798920170223304000, 102926493, '\x04019d918a31027633056361726f6c0345555205726976616ca0ffbbebd18bc3fb180163010403e38689e9d18bc3fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260336', 1798920170224533000, 102926493, '\x00119d918a310276330777616c6c65743003455552046d616e7990c1b989afdbb8dd440163010504e18e89e9d18bc3fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260337', 1798920170225620000, 102926493, '\x00119d918a310276330777616c6c65743103455552046d616e79b09df989afdbb8dd440163010505e19689e9d18bc3fb1802');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260338', 1798920170226761000, 102926493, '\x00119d918a310276330777616c6c65743203455552046d616e79d88ebf8aafdbb8dd440163010506e19e89e9d18bc3fb1803');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260339', 1798920170227742000, 102926493, '\x00119d918a310276330777616c6c65743303455552046d616e79c883fc8aafdbb8dd440163010507e1a689e9d18bc3fb1804');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260340', 1798920170229521000, 102926493, '\x00119d918a310276330777616c6c65743403455552046d616e7988f5e88bafdbb8dd440163010508e1ae89e9d18bc3fb1805');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260341', 1798920170232072000, 102926493, '\x00119d918a310276330777616c6c65743503455552046d616e79f8c9838dafdbb8dd440163010509e1b689e9d18bc3fb1806');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260342', 1798920170233164000, 102926493, '\x00119d918a310276330777616c6c65743603455552046d616e79a0c4c68dafdbb8dd44016301050ae1be89e9d18bc3fb1807');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260343', 1798920170234342000, 102926493, '\x00119d918a310276330777616c6c65743703455552046d616e7990958f8eafdbb8dd44016301050be1c689e9d18bc3fb1808');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260344', 1798920170235259000, 102926493, '\x00119d918a310276330777616c6c65743803455552046d616e79c0d7c78eafdbb8dd44016301050ce1ce89e9d18bc3fb1809');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('2260345', 1798920170236349000, 102926493, '\x00119d918a310276330777616c6c65743903455552046d616e7980ca8a8fafdbb8dd44016301050de1d689e9d18bc3fb180a');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('003e7cf8-52f5-6a83-6024-553fce0ac57d', 1798920170198961111, 0, 1, '', '\x0064656661756c74006361726f6c0045555200', '\x01330000000000000000', 'c:11', 3, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('009e185f-f0af-fd24-0a15-487f593399d2', 1798920170198952919, 0, 1, '', '\x0064656661756c7400616c6963650045555200', '\x01390000000000000000', 'c:0', 9, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('003ace39-47ab-e8cb-16a2-93263cce8d80', 1798920170200056038, 0, 1, '', '\x006e65742c615c2c622cc3a900616c6963650045555200', '\x01390000000000000000', 'c:0', 9, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00d4e062-1c01-3198-66d1-2528ebad1d54', 1798920170200057062, 0, 1, '', '\x006e65742c615c2c622cc3a900616c6963650045555200', '\x4e3131353739323038393233373331363139353432333537303938353030383638373930373835333236393938343636353634303536343033393435373538343030373931333132393633393933350000000000000000', 'c:12', 115792089237316195423570985008687907853269984665640564039457584007913129639935, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('012d5318-124a-849b-0f6f-3dd9d70adf9c', 221715712883045377, 1798920170204336001, 0, '', '\x0164656661756c74000000', '\x013018f70c5d1c508f80', 'expired:0', 0, '{"wallets":["alice"],"requests":[{"serial":1,"wallet":"alice","tokens":["c:2"],"id":7073054766584422722}],"listed":1,"serial":1,"claimedAt":1798920170204336000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0024fb10-3a88-025c-e842-c74feeeedcff', 1798920170198959064, 4952520170206432000, 273, 'leased', '\x0064656661756c74006361726f6c0045555200', '\x01310000000000000000', 'c:1', 1, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00863564-657c-66b1-9f65-e7bb55c73f21', 1798920170198960088, 4952520170207760000, 529, 'leased', '\x0064656661756c74006361726f6c0045555200', '\x01320000000000000000', 'c:10', 2, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01b941de-5ce1-2766-1d9b-a46b5a196e0e', 4609392488922860471, 4952520170207760000, 0, '', '\x0164656661756c74000000', '\x013018f70c5d1c708b00', 'leased:0', 0, '{"wallets":["carol"],"requests":[{"serial":1,"wallet":"carol","tokens":["c:1"],"id":7073054805573369130},{"serial":2,"wallet":"carol","tokens":["c:10"],"id":7073054778731584040}],"listed":2,"serial":2,"claimedAt":1798920170207760000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('025e16aa-96f2-b7ea-26de-f890cf9599be', 6241996726591629157, 4952520170206432000, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'carol:0', 0, '{"held":2}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00125eaa-91c2-a814-dfb6-fa1b6d581b6c', 1798920170218078051, 9223372036854775807, 273, 'bumped', '\x00763300626f620045555200', '\x01330000000000000000', 'c:2', 3, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00dd7320-d38d-d2fe-a3ce-774b887e33c2', 1798920170198957017, 9223372036854775807, 273, 'pinned', '\x0064656661756c7400616c6963650045555200', '\x0235300000000000000000', 'c:3', 50, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('013e2d97-6182-b054-f275-af27471332c6', 1742080700218552405, 4952520170208957000, 0, '', '\x0164656661756c74000000', '\x013018f70c5d1c971248', 'pinned:0', 0, '{"wallets":["alice"],"requests":[{"serial":1,"wallet":"alice","tokens":["c:3"],"id":7073054807392774029}],"listed":1,"serial":1,"claimedAt":1798920170208957000,"pinnedAt":1798920170209481236,"ref":"pinned-ref"}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01f9fd30-6879-2b5c-cea6-3c8884bccb68', 4679651087627843045, 4952520170211353000, 0, '', '\x0164656661756c74000000', '\x013018f70c5d1cbba1a8', 'keyed:0', 0, '{"wallets":["bob"],"requests":[{"serial":1,"wallet":"bob","tokens":["c:4"],"id":7073054747693419830,"key":"k","params":"\"bob\" \"EUR\" 7 3153600000000000000 0 \"\"","change":["3"]}],"listed":1,"serial":1,"claimedAt":1798920170211353000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02765b3a-c53e-dd2f-5de5-86d16dd40ed6', 1520590797890958727, 4952520170211353000, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'bob:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00acf4d0-d594-152d-8b14-65a1e8dcdc70', 1798920170198958040, 4952520170211353000, 273, 'keyed', '\x0064656661756c7400626f620045555200', '\x0231300000000000000000', 'c:4', 10, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('06ffa043-cfe2-b8e3-f0e8-6d01d3cd0258', 1389376008440679017, 0, 0, '', '\x0664656661756c74000000', '\x01300000000000000000', 'event:0', 0, '1');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0006977d-8efa-191d-fb4e-49cd84d88c91', 1798920170198954968, 0, 5, '', '\x0064656661756c7400616c6963650045555200', '\x0233300000000000000000', 'c:5', 30, '{"reason":"a court''s order","frozenAt":1798920170212316000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0010280c-3857-64db-0e51-35b8f2c7ab5e', 1798920170198953945, 0, 1, '', '\x0064656661756c7400616c6963650045555200', '\x0232300000000000000000', 'c:2', 20, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00387d8e-be5f-4910-b396-46cd94bd0e47', 1798920170218081121, 4952520170225422000, 529, 'many', '\x0076330077616c6c6574310045555200', '\x01350000000000000000', 'c:5', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00043c71-a7a1-d3ba-3cb6-b10b598f2de2', 1798920170218082145, 4952520170226567000, 785, 'many', '\x0076330077616c6c6574320045555200', '\x01350000000000000000', 'c:6', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('006ae454-6506-795d-48c7-beb7028924db', 1798920170218083169, 4952520170227565000, 1041, 'many', '\x0076330077616c6c6574330045555200', '\x01350000000000000000', 'c:7', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00192f2b-3e19-4de5-7d2a-689e8dda54c2', 1798920170218084193, 4952520170229349000, 1297, 'many', '\x0076330077616c6c6574340045555200', '\x01350000000000000000', 'c:8', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('002173cb-8041-d51d-5890-8f07804d2c7f', 1798920170218085217, 4952520170231883000, 1553, 'many', '\x0076330077616c6c6574350045555200', '\x01350000000000000000', 'c:9', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00b79d46-89ce-8aac-efa3-7468fb0cca7f', 1798920170216228000, 0, 1, '', '\x0064656661756c7400646176650045555200', '\x0234300000000000000000', 'c:7', 40, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('020dc0d5-fb0b-db6b-1ba4-432c9dea00a9', 35932383852198917, 4952520170214860000, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'alice:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00da2203-71a6-e51a-55ae-24f0357b17d4', 1798920170216964572, 4952520170216964572, 258, 'borrowed', '\x0064656661756c74006572696e0045555200', '\x01350000000000000000', 'c:9', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0193bc6c-9801-a1d1-c363-5df801be1999', 6488701629264048575, 4952520170216964572, 0, '', '\x0164656661756c74000000', '\x013018f70c5d1d1141dc', 'borrowed:0', 0, '{"wallets":["erin"],"requests":[{"serial":1,"wallet":"erin","tokens":["c:9"],"id":1,"at":1798920170216964572}],"listed":1,"serial":1,"claimedAt":1798920170216964572}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01fb54d1-437c-7476-5907-983073da647e', 7404325110019634845, 1798920290217578000, 0, '', '\x0164656661756c74000000', '\x013018f70c5d1d1a9e10', 'fenced:0', 0, '{"fence":1798920290217578000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('006c06a7-5776-621f-af6e-89fed6311931', 1798920170218076000, 0, 9, '', '\x00763300616c6963650045555200', '\x01310000000000000000', 'c:0', 1, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00b6e7d5-5ba5-2f1c-5103-a677cc770039', 1798920170218077024, 0, 5, '', '\x00763300616c6963650045555200', '\x01320000000000000000', 'c:1', 2, '{"reason":"unconfirmed","frozenAt":1798920170218076000,"onArrival":true}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('005d0728-c178-5e45-b8b5-2a30ebbf486e', 1798920170218086241, 4952520170232980000, 1809, 'many', '\x0076330077616c6c6574360045555200', '\x01350000000000000000', 'c:10', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('07a96baf-b9b1-df6f-df6e-4c4fe8c6f8f7', 3391615664286260019, 0, 0, '', '\x077633000000', '\x01300000000000000000', 'indexer:0', 0, '{"position":"100"}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0210ecde-a92c-366a-7a06-1e674f75fc2e', 5337073513410503527, 1798920350219174000, 0, '', '\x027633000000', '\x01300000000000000000', 'bob:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('025aa932-2afc-2dfb-d1e3-cfc348a7587c', 2724683283738545249, 4952520170231883000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet5:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('017d5ab8-a4ea-0011-c4b7-6cb1f4688f2f', 127627427631412641, 1798920350219174000, 0, '', '\x017633000000', '\x013018f70c5d1d32f870', 'bumped:0', 0, '{"wallets":["bob"],"requests":[{"serial":1,"wallet":"bob","tokens":["c:2"],"id":7073054776965534331}],"listed":1,"serial":1,"claimedAt":1798920170219174000,"pinnedAt":1798920170219648071,"ref":"dear","versions":[{"ref":"cheap","inputs":["c:2"]},{"ref":"dear","inputs":["c:2"]}]}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02138570-0ac6-5a89-76ee-4289f4c6f6a4', 8239507574895296369, 4952520170235096000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet8:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('024884fb-da7e-fe98-01b2-fa99156711bb', 674348473600484685, 4952520170232980000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet6:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('03d06c41-b5cc-85cf-7f92-417b67bb93a5', 7858133930067489487, 0, 0, '', '\x037633000000', '\x01300000000000000000', 'many:116', 0, '[{"serial":9,"wallet":"wallet8","tokens":["c:12"],"id":7073054752609504184,"key":"wallet8","params":"\"wallet8\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}]');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0f549b72-a3bd-b1a2-9588-090d4c82f9f0', 8825461288526843167, 0, 0, '', '\x0f7633006361726f6c0000', '\x01300000000000000000', 'displaced:0', 0, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01549b72-a3bd-b1a2-9588-090d4c82f9f0', 1954764753986865109, 1798920350221603000, 0, '', '\x017633000000', '\x013018f70c5d1d5808b8', 'displaced:0', 0, '{"wallets":["carol"],"requests":[{"serial":1,"wallet":"carol","tokens":["c:3"],"id":7073054787998963261}],"listed":1,"serial":1,"claimedAt":1798920170221603000,"pinnedAt":1798920170222220996,"ref":"lost","lost":[{"id":"c:3","by":"rival"}]}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('068fd608-3b0b-883e-c38f-721571da0e8f', 4697859878147411817, 0, 0, '', '\x067633000000', '\x01300000000000000000', 'event:0', 0, '2');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02d8e378-91a7-d34c-90d7-4bb941853ee4', 8831340368532518501, 4952520170224378000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet0:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00f50603-477d-735f-7269-d166507aa645', 1798920170218080097, 4952520170224378000, 273, 'many', '\x0076330077616c6c6574300045555200', '\x01350000000000000000', 'c:4', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02e6e3fa-2923-7160-4cae-3726b1c025d5', 1856917229248777879, 4952520170225422000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet1:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02e1413b-c539-565c-8a62-b9eaaa4e136b', 3453719563158481797, 4952520170234170000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet7:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02a46914-991f-6250-9c02-ebc3296fef10', 8649036453951355193, 4952520170226567000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet2:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00e73e6c-45ee-402a-9514-240b22a1ee36', 1798920170218087265, 4952520170234170000, 2065, 'many', '\x0076330077616c6c6574370045555200', '\x01350000000000000000', 'c:11', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0280a889-e060-80a0-1b0c-f9a34ca5e987', 1247452616951087549, 4952520170227565000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet3:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02cd3fe8-f16e-a907-4e30-f898fc938ef5', 5487841330444890803, 4952520170229349000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet4:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00cc1448-54a7-25e7-e1ba-345f809949a3', 1798920170218088289, 4952520170235096000, 2321, 'many', '\x0076330077616c6c6574380045555200', '\x01350000000000000000', 'c:12', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02e1cf6e-3bf5-ecc6-be62-a8156730096b', 8854040345042450397, 4952520170236192000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet9:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0342835d-e52a-f5e9-564f-71c4d415cd95', 8362617062778326619, 0, 0, '', '\x037633000000', '\x01300000000000000000', 'many:226', 0, '[{"serial":10,"wallet":"wallet9","tokens":["c:13"],"id":7073054785429107203,"key":"wallet9","params":"\"wallet9\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}]');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00c52a15-9f26-f46b-bf58-efa097ecb8a3', 1798920170218089313, 4952520170236192000, 2577, 'many', '\x0076330077616c6c6574390045555200', '\x01350000000000000000', 'c:13', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('013a25d0-d02d-888c-f25c-55bcf1376950', 5097255711353655541, 4952520170236192000, 0, '', '\x017633000000', '\x013018f70c5d1d826090', 'many:0', 0, '{"wallets":["wallet0","wallet1","wallet2","wallet3","wallet4","wallet5","wallet6","wallet7","wallet8","wallet9"],"requests":[{"serial":1,"wallet":"wallet0","tokens":["c:4"],"id":7073054750891919230,"key":"wallet0","params":"\"wallet0\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":2,"wallet":"wallet1","tokens":["c:5"],"id":7073054768160364839,"key":"wallet1","params":"\"wallet1\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":3,"wallet":"wallet2","tokens":["c:6"],"id":7073054800414473730,"key":"wallet2","params":"\"wallet2\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":4,"wallet":"wallet3","tokens":["c:7"],"id":7073054763635504047,"key":"wallet3","params":"\"wallet3\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":5,"wallet":"wallet4","tokens":["c:8"],"id":7073054799652797943,"key":"wallet4","params":"\"wallet4\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":6,"wallet":"wallet5","tokens":["c:9"],"id":7073054749973458052,"key":"wallet5","params":"\"wallet5\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":7,"wallet":"wallet6","tokens":["c:10"],"id":7073054809254780049,"key":"wallet6","params":"\"wallet6\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":8,"wallet":"wallet7","tokens":["c:11"],"id":7073054797683402470,"key":"wallet7","params":"\"wallet7\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}],"pages":"dOI=","listed":10,"serial":10,"claimedAt":1798920170236192000}');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (1, 0, true, '2027-01-02 20:02:50.168159');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (2, 1, true, '2027-01-02 20:02:50.17136');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (3, 2, true, '2027-01-02 20:02:50.180206');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (4, 3, true, '2027-01-02 20:02:50.181893');
SELECT pg_catalog.setval('public.earmark_fence', 1, false);
SELECT pg_catalog.setval('public.earmark_schema_version_id_seq', 4, true);
ALTER TABLE ONLY public.earmark_archive
    ADD CONSTRAINT earmark_archive_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.earmark_live
    ADD CONSTRAINT earmark_live_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.earmark_schema_version
    ADD CONSTRAINT earmark_schema_version_pkey PRIMARY KEY (id);
CREATE INDEX earmark_archive_order ON public.earmark_archive USING btree (owner, rank, key);
CREATE INDEX earmark_change_xid ON public.earmark_change USING btree (xid);
CREATE INDEX earmark_live_order ON public.earmark_live USING btree (owner, rank, key) WHERE (owner IS NOT NULL);
