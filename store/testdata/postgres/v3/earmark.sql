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
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01ff2d4c-a868-068b-14bc-e3080fb89dbd', 2933136768653828265, 1799078381369447843, 0, '', '\x0164656661756c74000000', '\x18f79c41849c55a3', 'pinned-ref:0', 0, '{"wallets":["alice"],"refOf":"pinned"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('05f843cb-fe04-adc3-b510-ce9082493016', 2685560525225768169, 0, 0, '', '\x0564656661756c74000000', '\x18f79c4184cdd238', 'event:1', 0, '{"kind":"freeze","actor":"root","reason":"a court''s order","ids":["c:5"],"wallets":["alice"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01d13929-658e-a6fb-dead-67ac5c28a6ba', 8225613211501351487, 1799078381376502341, 0, '', '\x0164656661756c74000000', '\x18f79c418507fa45', 'settled-ref:0', 0, '{"wallets":["alice"],"refOf":"settled"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00671c63-f8b5-0a67-7b19-bbc789510f13', 1799078381357931836, 1799078381377469000, 1, 'settled', '\x0064656661756c7400616c6963650045555200', '\x18f79c418516ba48', 'c:6', 40, '');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('012a19a4-2780-4af2-40c9-fd4c312f11f6', 3343400323242580599, 1799078381375942000, 0, '', '\x0164656661756c74000000', '\x18f79c418516ba48', 'settled:0', 0, '{"wallets":["alice"],"ref":"settled-ref","inputs":["c:6"],"outputs":["c:7"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('001fb0d4-3ae1-00cf-6a81-b0f07fd9ef45', 1799078381378239000, 1799078381378239000, 0, 'ahead', '\x0064656661756c74000000', '\x18f79c4185227a18', 'c:8', 0, '');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01db62f8-6f98-0c14-6597-d245cc4d268c', 617625030826923811, 1799078381378239000, 0, '', '\x0164656661756c74000000', '\x18f79c4185227a18', 'ahead:0', 0, '{"wallets":[""],"inputs":["c:8"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('046c06a7-5776-621f-af6e-89fed6311931', 3719807793979382043, 0, 0, '', '\x047633000000', '\x18f79c41853dce30', 'c:0', 0, '"m/84''/0 \"é\""');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('018c31bd-b213-67d2-440b-e602cc016775', 5323193140493618659, 1799078381382675550, 0, '', '\x017633000000', '\x18f79c4185662c5e', 'cheap:0', 0, '{"wallets":["bob"],"refOf":"bumped"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01d8a786-1b5d-e2c2-48b4-c07d799fca7e', 7569634728140464285, 1799078381383620000, 0, '', '\x017633000000', '\x18f79c41857495a0', 'dear:0', 0, '{"wallets":["bob"],"refOf":"bumped"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0508a7a7-3ad5-7cc7-c398-a88a5b5d7c17', 5790387349467490701, 0, 0, '', '\x057633000000', '\x18f79c41857495a0', 'event:1', 0, '{"kind":"replace","actor":"root","reason":"replaces cheap","tx":"bumped","ref":"dear","ids":["c:2"],"wallets":["bob"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01e590aa-8537-d05e-3ad3-8df82b801c44', 1214381140558212631, 1799078381385338986, 0, '', '\x017633000000', '\x18f79c41858ed06a', 'lost:0', 0, '{"wallets":["carol"],"refOf":"displaced"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00b9f210-1bb5-3bca-1ed9-ba15bfad79e9', 1799078381380033075, 1799078381386247000, 1, 'rival', '\x007633006361726f6c0045555200', '\x18f79c41859cab58', 'c:3', 4, '{"displaced":"displaced"}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01343a06-6bd5-33cf-d693-6ee66f75c33d', 7762231881199441537, 1799078381386247000, 0, '', '\x017633000000', '\x18f79c41859cab58', 'rival:0', 0, '{"wallets":["carol"],"inputs":["c:3"]}');
INSERT INTO public.earmark_archive (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('058f900a-6d8c-8b71-7af6-7521b5c49605', 7843270406166975233, 0, 0, '', '\x057633000000', '\x18f79c41859cab58', 'event:2', 0, '{"kind":"displaced","actor":"root","tx":"displaced","by":"rival","ids":["c:3"],"wallets":["carol"]}');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17532', 1799078381359310000, 193909104, '\x0001f0a2bb5c0764656661756c7405616c6963650345555200000163010900b9a2b29f9888e7fb180018010163011402b9aab29f9888e7fb180018010163011e05b9b2b29f9888e7fb180018010163012806b9bab29f9888e7fb180018010163013203b9c2b29f9888e7fb18001001f0a2bb5c0764656661756c7403626f62034555520163010a04b9cab29f9888e7fb18001001f0a2bb5c0764656661756c74056361726f6c034555520163010101b9d2b29f9888e7fb18001801016301020ab9dab29f9888e7fb18001801016301030bb9e2b29f9888e7fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17533', 1799078381361844000, 193909104, '\x0001f0a2bb5c0b6e65742c615c2c622cc3a905616c69636503455552000001630109009dd487a09888e7fb18001801016320ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff0c9ddc87a09888e7fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17534', 1799078381365005000, 193909104, '\x0011f0a2bb5c0764656661756c7405616c696365034555520765787069726564b9b9bca29888e7fb180163011402baaab29f9888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17535', 1799078381366562000, 193909104, '\x0011f0a2bb5c0764656661756c74056361726f6c03455552066c656173656488d5e5c0f5d7dcdd440163010101bad2b29f9888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17536', 1799078381367775000, 193909104, '\x0011f0a2bb5c0764656661756c74056361726f6c03455552066c656173656490a4acc1f5d7dcdd44016301020abadab29f9888e7fb1802');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17537', 1799078381369038000, 193909104, '\x0011f0a2bb5c0764656661756c7405616c696365034555520670696e6e6564f08efcc1f5d7dcdd440163013203bac2b29f9888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17538', 1799078381369632000, 193909104, '\x0011f0a2bb5c0764656661756c7405616c696365034555520670696e6e6564ffffffffffffffff7f0163013203bbc2b29f9888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17539', 1799078381371723000, 193909104, '\x0011f0a2bb5c0764656661756c7403626f6203455552056b65796564f096a0c3f5d7dcdd440163010a04bacab29f9888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17540', 1799078381372910000, 193909104, '\x0005f0a2bb5c0764656661756c7405616c6963650345555200000163011e05bab2b29f9888e7fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17541', 1799078381374898000, 193909104, '\x0001f0a2bb5c0764656661756c7405616c6963650345555200000163011402bbaab29f9888e7fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17542', 1799078381376159000, 193909104, '\x0011f0a2bb5c0764656661756c7405616c6963650345555207736574746c6564f0daadc5f5d7dcdd440163012806babab29f9888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17543', 1799078381376671000, 193909104, '\x0011f0a2bb5c0764656661756c7405616c6963650345555207736574746c6564ffffffffffffffff7f0163012806bbbab29f9888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17544', 1799078381377673000, 193909104, '\x0401f0a2bb5c0764656661756c7405616c6963650345555207736574746c6564c8f4daa89888e7fb180163012806bcbab29f9888e7fb18000001f0a2bb5c0764656661756c7404646176650345555200000163012807c8f4daa89888e7fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17545', 1799078381378411000, 193909104, '\x0400f0a2bb5c0764656661756c74000005616865616498f489a99888e7fb180163000898f489a99888e7fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17546', 1799078381378893000, 193909104, '\x0002f0a2bb5c0764656661756c74046572696e0345555208626f72726f776564c490c5c6f5d7dcdd440163010509c49095a99888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17548', 1799078381380241000, 193909104, '\x0009f0a2bb5c02763305616c6963650345555200000163010100b09cf7a99888e7fb180018050163010201b0a4f7a99888e7fb18001001f0a2bb5c02763303626f62034555520163010302b0acf7a99888e7fb18001001f0a2bb5c027633056361726f6c034555520163010403b0b4f7a99888e7fb18001001f0a2bb5c0276330777616c6c657430034555520163010504b0bcf7a99888e7fb18001001f0a2bb5c0276330777616c6c657431034555520163010505b0c4f7a99888e7fb18001001f0a2bb5c0276330777616c6c657432034555520163010506b0ccf7a99888e7fb18001001f0a2bb5c0276330777616c6c657433034555520163010507b0d4f7a99888e7fb18001001f0a2bb5c0276330777616c6c657434034555520163010508b0dcf7a99888e7fb18001001f0a2bb5c0276330777616c6c657435034555520163010509b0e4f7a99888e7fb18001001f0a2bb5c0276330777616c6c65743603455552016301050ab0ecf7a99888e7fb18001001f0a2bb5c0276330777616c6c65743703455552016301050bb0f4f7a99888e7fb18001001f0a2bb5c0276330777616c6c65743803455552016301050cb0fcf7a99888e7fb18001001f0a2bb5c0276330777616c6c65743903455552016301050db084f8a99888e7fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17549', 1799078381382306000, 193909104, '\x0011f0a2bb5c02763303626f62034555520662756d706564b0a3cff1b68de7fb180163010302b1acf7a99888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17550', 1799078381382848000, 193909104, '\x0011f0a2bb5c02763303626f62034555520662756d706564ffffffffffffffff7f0163010302b2acf7a99888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17551', 1799078381383825000, 193909104, '\x0011f0a2bb5c02763303626f62034555520662756d706564ffffffffffffffff7f0163010302b3acf7a99888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17552', 1799078381384981000, 193909104, '\x0011f0a2bb5c027633056361726f6c0345555209646973706c61636564c0f9f3f2b68de7fb180163010403b1b4f7a99888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17553', 1799078381385486000, 193909104, '\x0011f0a2bb5c027633056361726f6c0345555209646973706c61636564ffffffffffffffff7f0163010403b2b4f7a99888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17554', 1799078381386478000, 193909104, '\x0401f0a2bb5c027633056361726f6c0345555205726976616cd8d6f2ac9888e7fb180163010403b3b4f7a99888e7fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17555', 1799078381387903000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743003455552046d616e79e899facaf5d7dcdd440163010504b1bcf7a99888e7fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17556', 1799078381389230000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743103455552046d616e79b08ccacbf5d7dcdd440163010505b1c4f7a99888e7fb1802');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17557', 1799078381390683000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743203455552046d616e79d0a0a1ccf5d7dcdd440163010506b1ccf7a99888e7fb1803');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17558', 1799078381391968000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743303455552046d616e79b08bf1ccf5d7dcdd440163010507b1d4f7a99888e7fb1804');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17559', 1799078381393226000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743403455552046d616e79d8dec0cdf5d7dcdd440163010508b1dcf7a99888e7fb1805');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17560', 1799078381394561000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743503455552046d616e79f0ec8ccef5d7dcdd440163010509b1e4f7a99888e7fb1806');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17561', 1799078381395875000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743603455552046d616e79c080dfcef5d7dcdd44016301050ab1ecf7a99888e7fb1807');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17562', 1799078381397245000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743703455552046d616e79e09db3cff5d7dcdd44016301050bb1f4f7a99888e7fb1808');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17563', 1799078381398702000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743803455552046d616e7988d98ad0f5d7dcdd44016301050cb1fcf7a99888e7fb1809');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('17564', 1799078381400098000, 193909104, '\x0011f0a2bb5c0276330777616c6c65743903455552046d616e7988d4dfd0f5d7dcdd44016301050db184f8a99888e7fb180a');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('003e7cf8-52f5-6a83-6024-553fce0ac57d', 1799078381357936953, 0, 1, '', '\x0064656661756c74006361726f6c0045555200', '\x01330000000000000000', 'c:11', 3, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('009e185f-f0af-fd24-0a15-487f593399d2', 1799078381357928761, 0, 1, '', '\x0064656661756c7400616c6963650045555200', '\x01390000000000000000', 'c:0', 9, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('003ace39-47ab-e8cb-16a2-93263cce8d80', 1799078381359327773, 0, 1, '', '\x006e65742c615c2c622cc3a900616c6963650045555200', '\x01390000000000000000', 'c:0', 9, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00d4e062-1c01-3198-66d1-2528ebad1d54', 1799078381359328797, 0, 1, '', '\x006e65742c615c2c622cc3a900616c6963650045555200', '\x4e3131353739323038393233373331363139353432333537303938353030383638373930373835333236393938343636353634303536343033393435373538343030373931333132393633393933350000000000000000', 'c:12', 115792089237316195423570985008687907853269984665640564039457584007913129639935, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('012d5318-124a-849b-0f6f-3dd9d70adf9c', 1920365938212399795, 1799078381364387001, 0, '', '\x0164656661756c74000000', '\x013018f79c41844f1cb8', 'expired:0', 0, '{"wallets":["alice"],"requests":[{"serial":1,"wallet":"alice","tokens":["c:2"],"id":13325332215081877496}],"listed":1,"serial":1,"claimedAt":1799078381364387000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0024fb10-3a88-025c-e842-c74feeeedcff', 1799078381357934906, 4952678381366373000, 273, 'leased', '\x0064656661756c74006361726f6c0045555200', '\x01310000000000000000', 'c:1', 1, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00863564-657c-66b1-9f65-e7bb55c73f21', 1799078381357935930, 4952678381367530000, 529, 'leased', '\x0064656661756c74006361726f6c0045555200', '\x01320000000000000000', 'c:10', 2, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01b941de-5ce1-2766-1d9b-a46b5a196e0e', 6634767337786075943, 4952678381367530000, 0, '', '\x0164656661756c74000000', '\x013018f79c41846d6a88', 'leased:0', 0, '{"wallets":["carol"],"requests":[{"serial":1,"wallet":"carol","tokens":["c:1"],"id":13325332172484326710},{"serial":2,"wallet":"carol","tokens":["c:10"],"id":13325332202560428781}],"listed":2,"serial":2,"claimedAt":1799078381367530000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('025e16aa-96f2-b7ea-26de-f890cf9599be', 8090582832325701705, 4952678381366373000, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'carol:0', 0, '{"held":2}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00125eaa-91c2-a814-dfb6-fa1b6d581b6c', 1799078381380032051, 9223372036854775807, 273, 'bumped', '\x00763300626f620045555200', '\x01330000000000000000', 'c:2', 3, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00dd7320-d38d-d2fe-a3ce-774b887e33c2', 1799078381357932859, 9223372036854775807, 273, 'pinned', '\x0064656661756c7400616c6963650045555200', '\x0235300000000000000000', 'c:3', 50, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('013e2d97-6182-b054-f275-af27471332c6', 4486750203327264787, 4952678381368838000, 0, '', '\x0164656661756c74000000', '\x013018f79c4184930770', 'pinned:0', 0, '{"wallets":["alice"],"requests":[{"serial":1,"wallet":"alice","tokens":["c:3"],"id":13325332187818728942}],"listed":1,"serial":1,"claimedAt":1799078381368838000,"pinnedAt":1799078381369447843,"ref":"pinned-ref"}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01f9fd30-6879-2b5c-cea6-3c8884bccb68', 8582654390421493523, 4952678381371526000, 0, '', '\x0164656661756c74000000', '\x013018f79c4184bc0b70', 'keyed:0', 0, '{"wallets":["bob"],"requests":[{"serial":1,"wallet":"bob","tokens":["c:4"],"id":13325332228456499970,"key":"k","params":"\"bob\" \"EUR\" 7 3153600000000000000 0 \"\"","change":["3"]}],"listed":1,"serial":1,"claimedAt":1799078381371526000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02765b3a-c53e-dd2f-5de5-86d16dd40ed6', 8388547340500280649, 4952678381371526000, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'bob:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00acf4d0-d594-152d-8b14-65a1e8dcdc70', 1799078381357933882, 4952678381371526000, 273, 'keyed', '\x0064656661756c7400626f620045555200', '\x0231300000000000000000', 'c:4', 10, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('06ffa043-cfe2-b8e3-f0e8-6d01d3cd0258', 1095801277755105615, 0, 0, '', '\x0664656661756c74000000', '\x01300000000000000000', 'event:0', 0, '1');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0006977d-8efa-191d-fb4e-49cd84d88c91', 1799078381357930810, 0, 5, '', '\x0064656661756c7400616c6963650045555200', '\x0233300000000000000000', 'c:5', 30, '{"reason":"a court''s order","frozenAt":1799078381372691000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0010280c-3857-64db-0e51-35b8f2c7ab5e', 1799078381357929787, 0, 1, '', '\x0064656661756c7400616c6963650045555200', '\x0232300000000000000000', 'c:2', 20, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00387d8e-be5f-4910-b396-46cd94bd0e47', 1799078381380035121, 4952678381388990000, 529, 'many', '\x0076330077616c6c6574310045555200', '\x01350000000000000000', 'c:5', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00043c71-a7a1-d3ba-3cb6-b10b598f2de2', 1799078381380036145, 4952678381390418000, 785, 'many', '\x0076330077616c6c6574320045555200', '\x01350000000000000000', 'c:6', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('006ae454-6506-795d-48c7-beb7028924db', 1799078381380037169, 4952678381391726000, 1041, 'many', '\x0076330077616c6c6574330045555200', '\x01350000000000000000', 'c:7', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00192f2b-3e19-4de5-7d2a-689e8dda54c2', 1799078381380038193, 4952678381393031000, 1297, 'many', '\x0076330077616c6c6574340045555200', '\x01350000000000000000', 'c:8', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('002173cb-8041-d51d-5890-8f07804d2c7f', 1799078381380039217, 4952678381394278000, 1553, 'many', '\x0076330077616c6c6574350045555200', '\x01350000000000000000', 'c:9', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00b79d46-89ce-8aac-efa3-7468fb0cca7f', 1799078381377469000, 0, 1, '', '\x0064656661756c7400646176650045555200', '\x0234300000000000000000', 'c:7', 40, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('020dc0d5-fb0b-db6b-1ba4-432c9dea00a9', 3899364160519864215, 4952678381375942000, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'alice:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00da2203-71a6-e51a-55ae-24f0357b17d4', 1799078381378422852, 4952678381378422852, 258, 'borrowed', '\x0064656661756c74006572696e0045555200', '\x01350000000000000000', 'c:9', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0193bc6c-9801-a1d1-c363-5df801be1999', 7321114760347077235, 4952678381378422852, 0, '', '\x0164656661756c74000000', '\x013018f79c4185254844', 'borrowed:0', 0, '{"wallets":["erin"],"requests":[{"serial":1,"wallet":"erin","tokens":["c:9"],"id":1,"at":1799078381378422852}],"listed":1,"serial":1,"claimedAt":1799078381378422852}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01fb54d1-437c-7476-5907-983073da647e', 3428712457729534371, 1799078501379402000, 0, '', '\x0164656661756c74000000', '\x013018f79c4185343910', 'fenced:0', 0, '{"fence":1799078501379402000}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('006c06a7-5776-621f-af6e-89fed6311931', 1799078381380030000, 0, 9, '', '\x00763300616c6963650045555200', '\x01310000000000000000', 'c:0', 1, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00b6e7d5-5ba5-2f1c-5103-a677cc770039', 1799078381380031024, 0, 5, '', '\x00763300616c6963650045555200', '\x01320000000000000000', 'c:1', 2, '{"reason":"unconfirmed","frozenAt":1799078381380030000,"onArrival":true}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('005d0728-c178-5e45-b8b5-2a30ebbf486e', 1799078381380040241, 4952678381395624000, 1809, 'many', '\x0076330077616c6c6574360045555200', '\x01350000000000000000', 'c:10', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('07a96baf-b9b1-df6f-df6e-4c4fe8c6f8f7', 6341352704593805453, 0, 0, '', '\x077633000000', '\x01300000000000000000', 'indexer:0', 0, '{"position":"100"}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0210ecde-a92c-366a-7a06-1e674f75fc2e', 1075945479898956659, 1799078561382126000, 0, '', '\x027633000000', '\x01300000000000000000', 'bob:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('025aa932-2afc-2dfb-d1e3-cfc348a7587c', 3289329875147460965, 4952678381394278000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet5:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('017d5ab8-a4ea-0011-c4b7-6cb1f4688f2f', 5319171764935297383, 1799078561382126000, 0, '', '\x017633000000', '\x013018f79c41855dc9b0', 'bumped:0', 0, '{"wallets":["bob"],"requests":[{"serial":1,"wallet":"bob","tokens":["c:2"],"id":13325332202035836328}],"listed":1,"serial":1,"claimedAt":1799078381382126000,"pinnedAt":1799078381382675550,"ref":"dear","versions":[{"ref":"cheap","inputs":["c:2"]},{"ref":"dear","inputs":["c:2"]}]}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02138570-0ac6-5a89-76ee-4289f4c6f6a4', 2001432317927472383, 4952678381398437000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet8:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('024884fb-da7e-fe98-01b2-fa99156711bb', 918138585631310991, 4952678381395624000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet6:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('03d06c41-b5cc-85cf-7f92-417b67bb93a5', 8808566069136702061, 0, 0, '', '\x037633000000', '\x01300000000000000000', 'many:116', 0, '[{"serial":9,"wallet":"wallet8","tokens":["c:12"],"id":13325332202335848359,"key":"wallet8","params":"\"wallet8\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}]');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0f549b72-a3bd-b1a2-9588-090d4c82f9f0', 1525040799529475263, 0, 0, '', '\x0f7633006361726f6c0000', '\x01300000000000000000', 'displaced:0', 0, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('01549b72-a3bd-b1a2-9588-090d4c82f9f0', 7298812335195892001, 1799078561384824000, 0, '', '\x017633000000', '\x013018f79c418586f4c0', 'displaced:0', 0, '{"wallets":["carol"],"requests":[{"serial":1,"wallet":"carol","tokens":["c:3"],"id":13325332168142672598}],"listed":1,"serial":1,"claimedAt":1799078381384824000,"pinnedAt":1799078381385338986,"ref":"lost","lost":[{"id":"c:3","by":"rival"}]}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('068fd608-3b0b-883e-c38f-721571da0e8f', 3046655819379770769, 0, 0, '', '\x067633000000', '\x01300000000000000000', 'event:0', 0, '2');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02d8e378-91a7-d34c-90d7-4bb941853ee4', 4838928359722415949, 4952678381387681000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet0:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00f50603-477d-735f-7269-d166507aa645', 1799078381380034097, 4952678381387681000, 273, 'many', '\x0076330077616c6c6574300045555200', '\x01350000000000000000', 'c:4', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02e6e3fa-2923-7160-4cae-3726b1c025d5', 2051863938697882071, 4952678381388990000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet1:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02e1413b-c539-565c-8a62-b9eaaa4e136b', 4672260025998920573, 4952678381397004000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet7:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02a46914-991f-6250-9c02-ebc3296fef10', 3977708880654288871, 4952678381390418000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet2:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00e73e6c-45ee-402a-9514-240b22a1ee36', 1799078381380041265, 4952678381397004000, 2065, 'many', '\x0076330077616c6c6574370045555200', '\x01350000000000000000', 'c:11', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0280a889-e060-80a0-1b0c-f9a34ca5e987', 488504764796289341, 4952678381391726000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet3:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02cd3fe8-f16e-a907-4e30-f898fc938ef5', 7452982072185371225, 4952678381393031000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet4:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00cc1448-54a7-25e7-e1ba-345f809949a3', 1799078381380042289, 4952678381398437000, 2321, 'many', '\x0076330077616c6c6574380045555200', '\x01350000000000000000', 'c:12', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('02e1cf6e-3bf5-ecc6-be62-a8156730096b', 2566887206931334053, 4952678381399829000, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet9:0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('0342835d-e52a-f5e9-564f-71c4d415cd95', 1951764746679810733, 0, 0, '', '\x037633000000', '\x01300000000000000000', 'many:226', 0, '[{"serial":10,"wallet":"wallet9","tokens":["c:13"],"id":13325332169387714133,"key":"wallet9","params":"\"wallet9\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}]');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('00c52a15-9f26-f46b-bf58-efa097ecb8a3', 1799078381380043313, 4952678381399829000, 2577, 'many', '\x0076330077616c6c6574390045555200', '\x01350000000000000000', 'c:13', 5, '');
INSERT INTO public.earmark_live (key, version, until, flags, holder, owner, rank, id, amount, body) VALUES ('013a25d0-d02d-888c-f25c-55bcf1376950', 491772288341569113, 4952678381399829000, 0, '', '\x017633000000', '\x013018f79c4185b28ce8', 'many:0', 0, '{"wallets":["wallet0","wallet1","wallet2","wallet3","wallet4","wallet5","wallet6","wallet7","wallet8","wallet9"],"requests":[{"serial":1,"wallet":"wallet0","tokens":["c:4"],"id":13325332197623950519,"key":"wallet0","params":"\"wallet0\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":2,"wallet":"wallet1","tokens":["c:5"],"id":13325332209032001791,"key":"wallet1","params":"\"wallet1\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":3,"wallet":"wallet2","tokens":["c:6"],"id":13325332228678541333,"key":"wallet2","params":"\"wallet2\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":4,"wallet":"wallet3","tokens":["c:7"],"id":13325332177093920057,"key":"wallet3","params":"\"wallet3\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":5,"wallet":"wallet4","tokens":["c:8"],"id":13325332205534967934,"key":"wallet4","params":"\"wallet4\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":6,"wallet":"wallet5","tokens":["c:9"],"id":13325332208178589968,"key":"wallet5","params":"\"wallet5\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":7,"wallet":"wallet6","tokens":["c:10"],"id":13325332180915419701,"key":"wallet6","params":"\"wallet6\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":8,"wallet":"wallet7","tokens":["c:11"],"id":13325332166074527165,"key":"wallet7","params":"\"wallet7\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}],"pages":"dOI=","listed":10,"serial":10,"claimedAt":1799078381399829000}');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (1, 0, true, '2027-01-04 15:59:41.301511');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (2, 1, true, '2027-01-04 15:59:41.306671');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (3, 2, true, '2027-01-04 15:59:41.322995');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (4, 3, true, '2027-01-04 15:59:41.32542');
SELECT pg_catalog.setval('public.earmark_fence', 1, false);
SELECT pg_catalog.setval('public.earmark_schema_version_id_seq', 4, true);
ALTER TABLE ONLY public.earmark_archive
    ADD CONSTRAINT earmark_archive_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.earmark_live
    ADD CONSTRAINT earmark_live_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.earmark_schema_version
    ADD CONSTRAINT earmark_schema_version_pkey PRIMARY KEY (id);
CREATE INDEX earmark_archive_order ON public.earmark_archive USING btree (owner, rank, key) WHERE (owner IS NOT NULL);
CREATE INDEX earmark_change_xid ON public.earmark_change USING btree (xid);
CREATE INDEX earmark_live_order ON public.earmark_live USING btree (owner, rank, key) WHERE (owner IS NOT NULL);
