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
CREATE PROCEDURE public.earmark_commit(IN home text, IN lock_wait text, IN careful boolean, IN valid_from bigint[], IN valid_until bigint[], IN entry_ends integer[], IN entry bytea, IN sets integer[], IN keys uuid[], IN was bigint[], IN versions bigint[], IN untils bigint[], IN serials bigint[], IN flag_sets smallint[], IN holders text[], IN bodies text[], IN idxs bigint[], IN owners bytea[], IN ranks bytea[], IN names text[], IN amounts text[], IN inserts integer[], IN updates integer[], IN deletes integer[], IN archives integer[], IN rewrites integer[], IN archive_deletes integer[], IN checks integer[], IN archive_checks integer[], IN self bigint, IN reader bigint, IN read_from xid8, IN lingering xid8[], IN page integer, INOUT trim_from xid8, INOUT seen pg_snapshot, INOUT unread bytea[] DEFAULT NULL::bytea[], INOUT conflicts integer[] DEFAULT NULL::integer[], INOUT clock bigint DEFAULT NULL::bigint)
    LANGUAGE plpgsql
    AS $$
DECLARE
    ignored text;
    inserted uuid[];
    expected int;
    done int;
BEGIN
    LOOP
        IF current_setting('transaction_isolation') <> 'read committed' THEN
            ROLLBACK;
            SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
        END IF;
        IF current_setting('earmark.home', true) IS DISTINCT FROM home THEN
            ignored := set_config('search_path', home, true);
        END IF;
        ignored := earmark_begin(home, lock_wait);
        IF careful THEN
            -- A row that another transaction has locked counts as changed, so only the inserts ever wait.
            conflicts := conflicts || ARRAY(
                SELECT sets[abs(i)] FROM unnest(inserts) i
                WHERE coalesce((SELECT true FROM earmark_live WHERE key = keys[abs(i)]), (SELECT true FROM earmark_archive WHERE key = keys[abs(i)]))
                UNION ALL
                SELECT sets[i] FROM unnest(updates || deletes || checks) i
                WHERE was[i] <> 0 AND NOT EXISTS (SELECT FROM earmark_live WHERE key = keys[i] AND version = was[i] FOR UPDATE SKIP LOCKED)
                UNION ALL
                SELECT sets[i] FROM unnest(archive_deletes || archive_checks) i
                WHERE NOT EXISTS (SELECT FROM earmark_archive WHERE key = keys[i] AND version = was[i] FOR UPDATE SKIP LOCKED));
        END IF;
        clock := earmark_now();
        IF conflicts <> '{}' OR clock < ANY (valid_from) OR clock >= ANY (valid_until) THEN
            conflicts := conflicts || ARRAY(SELECT n FROM generate_subscripts(valid_from, 1) n WHERE clock < valid_from[n] OR clock >= valid_until[n]);
            SELECT (SELECT array_agg(i) FROM unnest(inserts) i WHERE sets[abs(i)] <> ALL (conflicts)),
                   (SELECT array_agg(i) FROM unnest(updates) i WHERE sets[i] <> ALL (conflicts)),
                   (SELECT array_agg(i) FROM unnest(deletes) i WHERE sets[i] <> ALL (conflicts)),
                   (SELECT array_agg(i) FROM unnest(archives) i WHERE sets[i] <> ALL (conflicts)),
                   (SELECT array_agg(i) FROM unnest(rewrites) i WHERE sets[i] <> ALL (conflicts)),
                   (SELECT array_agg(i) FROM unnest(archive_deletes) i WHERE sets[i] <> ALL (conflicts))
            INTO inserts, updates, deletes, archives, rewrites, archive_deletes;
        END IF;
        expected := coalesce(cardinality(updates || deletes), 0);
        IF inserts IS NOT NULL THEN
            WITH new AS (
                INSERT INTO earmark_live
                SELECT keys[abs(i)], idxs[i], coalesce(versions[i], 0), untils[i], serials[i], flag_sets[i], holders[i],
                       owners[i], ranks[i], names[i], amounts[i]::numeric, nullif(bodies[i], '')
                FROM unnest(inserts) i
                ON CONFLICT DO NOTHING RETURNING key)
            SELECT ARRAY(TABLE new) INTO inserted;
            PERFORM FROM earmark_archive WHERE key = ANY (inserted);
            IF FOUND OR cardinality(inserted) < cardinality(inserts) THEN
                DELETE FROM earmark_live WHERE key = ANY (inserted);
                careful := true;
                CONTINUE;
            END IF;
        END IF;
        IF updates IS NOT NULL THEN
            UPDATE earmark_live
            SET version = versions[i], until = untils[i], serial = serials[i], flags = flag_sets[i], holder = holders[i], body = nullif(bodies[i], '')
            FROM unnest(updates) i WHERE key = keys[i] AND version = was[i];
            GET DIAGNOSTICS done = ROW_COUNT;
            expected := expected - done;
        END IF;
        IF deletes IS NOT NULL THEN
            DELETE FROM earmark_live USING unnest(deletes) i WHERE key = keys[i] AND version = was[i];
            GET DIAGNOSTICS done = ROW_COUNT;
            expected := expected - done;
        END IF;
        EXIT WHEN expected = 0;
        ROLLBACK;
        careful := true;
    END LOOP;
    IF archive_deletes || rewrites IS NOT NULL THEN
        DELETE FROM earmark_archive USING unnest(archive_deletes) i WHERE key = keys[i];
        INSERT INTO earmark_live
        SELECT keys[i], idxs[i], versions[i], untils[i], serials[i], flag_sets[i], holders[i],
               owners[i], ranks[i], names[i], amounts[i]::numeric, nullif(bodies[i], '')
        FROM unnest(rewrites) i;
    END IF;
    IF archives IS NOT NULL THEN
        INSERT INTO earmark_archive
        SELECT keys[i], idxs[i], versions[i], untils[i], serials[i], flag_sets[i], holders[i],
               owners[i], ranks[i], names[i], amounts[i]::numeric, nullif(bodies[i], '')
        FROM unnest(archives) i;
    END IF;
    IF conflicts <> '{}' THEN
        SELECT string_agg(substring(entry FROM coalesce(entry_ends[n - 1], 0) + 1 FOR entry_ends[n] - coalesce(entry_ends[n - 1], 0)), '')
        INTO entry FROM generate_subscripts(entry_ends, 1) n WHERE n <> ALL (conflicts);
    END IF;
    IF entry <> '' THEN
        INSERT INTO earmark_change (xid, at, writer, changes) VALUES (pg_current_xact_id(), clock, self, entry);
    END IF;
    IF trim_from IS NOT NULL THEN
        trim_from := earmark_trim(trim_from);
    END IF;
    -- The log is read by snapshot: what the last one, seen, did not show. A sequence number would skip a transaction
    -- that commits late. Below read_from, seen showed all but the lingering ones.
    IF lingering IS NULL THEN
        SELECT pg_current_snapshot(), ARRAY(
            SELECT changes FROM earmark_change WHERE xid >= read_from AND writer <> reader AND NOT pg_visible_in_snapshot(xid, seen) LIMIT page)
        INTO seen, unread;
    ELSE
        SELECT pg_current_snapshot(), ARRAY(
            SELECT changes FROM earmark_change WHERE xid = ANY (lingering) AND writer <> reader
            UNION ALL
            SELECT changes FROM earmark_change WHERE xid >= read_from AND writer <> reader AND NOT pg_visible_in_snapshot(xid, seen) LIMIT page)
        INTO seen, unread;
    END IF;
END $$;
CREATE FUNCTION public.earmark_now() RETURNS bigint
    LANGUAGE sql
    AS $$ SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint * 1000 $$;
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
    idx bigint,
    version bigint,
    until bigint,
    serial bigint,
    flags smallint,
    holder text COLLATE pg_catalog."C",
    owner bytea,
    rank bytea,
    name text COLLATE pg_catalog."C",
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
    idx bigint,
    version bigint,
    until bigint,
    serial bigint,
    flags smallint,
    holder text COLLATE pg_catalog."C",
    owner bytea,
    rank bytea,
    name text COLLATE pg_catalog."C",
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
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0194eac8-4d77-1b5f-7641-88fc46838d96', 0, 6811795484978342101, 1798918395595071501, 0, 0, '', '\x0164656661756c74000000', '\x18f70abfed5c200d', 'pinned-ref', 0, '{"wallets":["alice"],"refOf":"pinned"}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('05d98ebf-e0d0-c2a9-d069-578c7ef75490', 1, 2752118766653356757, 0, 0, 0, '', '\x0564656661756c74000000', '\x18f70abfedde88d0', 'event', 0, '{"kind":"freeze","actor":"root","reason":"a court''s order","ids":["c:5"],"wallets":["alice"]}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01ff229f-95e2-aa81-d63b-266e12a704da', 0, 511259376324915503, 1798918395615001232, 0, 0, '', '\x0164656661756c74000000', '\x18f70abfee8c3a90', 'settled-ref', 0, '{"wallets":["alice"],"refOf":"settled"}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('007c7997-ae58-03a3-0890-63f15cbf7b42', 6, 1798918395560054399, 1798918395617461000, 0, 1, 'settled', '\x0064656661756c7400616c6963650045555200', '\x18f70abfeeb1c308', 'c', 40, NULL);
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('015e3d12-211a-0b83-5719-2c64fb222c9e', 0, 5607728040516285023, 1798918395611406000, 0, 0, '', '\x0164656661756c74000000', '\x18f70abfeeb1c308', 'settled', 0, '{"wallets":["alice"],"ref":"settled-ref","inputs":["c:6"],"outputs":["c:7"]}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('005a7fb6-b656-ede3-b56f-4dde93df3a18', 8, 1798918395619074000, 1798918395619074000, 0, 0, 'ahead', '\x0064656661756c74000000', '\x18f70abfeeca5fd0', 'c', 0, NULL);
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0164320f-8f8a-eedc-6bbf-a1c70a0f3a0b', 0, 8597094651770506919, 1798918395619074000, 0, 0, '', '\x0164656661756c74000000', '\x18f70abfeeca5fd0', 'ahead', 0, '{"wallets":[""],"inputs":["c:8"]}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('042cc50e-4f06-dd5e-f08d-80e59d6b4a95', 0, 8948657764574775461, 0, 0, 0, '', '\x047633000000', '\x18f70abfef3838e8', 'c', 0, '"m/84''/0 \"é\""');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('014a5bf9-93e9-a844-1b23-026e95f87a7b', 0, 7004352166117335295, 1798918395628674440, 0, 0, '', '\x017633000000', '\x18f70abfef5cdd88', 'cheap', 0, '{"wallets":["bob"],"refOf":"bumped"}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01b3d783-552c-6870-5cdf-c43d0e9375c7', 0, 419539686402045315, 1798918395631320000, 0, 0, '', '\x017633000000', '\x18f70abfef853bc0', 'dear', 0, '{"wallets":["bob"],"refOf":"bumped"}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('057030a9-d9ac-4a67-d399-e0b56060520f', 1, 6758298878898670929, 0, 0, 0, '', '\x057633000000', '\x18f70abfef853bc0', 'event', 0, '{"kind":"replace","actor":"root","reason":"replaces cheap","tx":"bumped","ref":"dear","ids":["c:2"],"wallets":["bob"]}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01a74305-bbb6-6334-3a62-a4c05905748d', 0, 2896541526787179089, 1798918395636437580, 0, 0, '', '\x017633000000', '\x18f70abfefd3524c', 'lost', 0, '{"wallets":["carol"],"refOf":"displaced"}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('001cbbf5-f9b7-ec4e-1ea4-5c85ae4283bd', 3, 1798918395626276075, 1798918395638371000, 0, 1, 'rival', '\x007633006361726f6c0045555200', '\x18f70abfeff0d2b8', 'c', 4, '{"displaced":"displaced"}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0156da56-8326-16d2-bba1-f4ab415af3d5', 0, 5911694793790382599, 1798918395638371000, 0, 0, '', '\x017633000000', '\x18f70abfeff0d2b8', 'rival', 0, '{"wallets":["carol"],"inputs":["c:3"]}');
INSERT INTO public.earmark_archive (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('056ba942-44fc-7dcd-01ca-ed354fde36b0', 2, 6466757996485375449, 0, 0, 0, '', '\x057633000000', '\x18f70abfeff0d2b8', 'event', 0, '{"kind":"displaced","actor":"root","tx":"displaced","by":"rival","ids":["c:3"],"wallets":["carol"]}');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803579', 1798918395560976000, 240792141, '\x0001cde4e8720764656661756c7405616c6963650345555200000163010900fc8497dafed7c2fb180018010163011402fc8c97dafed7c2fb180018010163011e05fc9497dafed7c2fb180018010163012806fc9c97dafed7c2fb180018010163013203fca497dafed7c2fb18001001cde4e8720764656661756c7403626f62034555520163010a04fcac97dafed7c2fb18001001cde4e8720764656661756c74056361726f6c034555520163010101fcb497dafed7c2fb18001801016301020afcbc97dafed7c2fb18001801016301030bfcc497dafed7c2fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803580', 1798918395567178000, 240792141, '\x0001cde4e8720b6e65742c615c2c622cc3a905616c6963650345555200000163010900dab8d0dafed7c2fb18001801016320ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff0cdac0d0dafed7c2fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803581', 1798918395572856000, 240792141, '\x0011cde4e8720764656661756c7405616c696365034555520765787069726564d99e86e0fed7c2fb180163011402fd8c97dafed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803582', 1798918395579210000, 240792141, '\x0011cde4e8720764656661756c74056361726f6c03455552066c6561736564b893d080dca7b8dd440163010101fdb497dafed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803583', 1798918395585979000, 240792141, '\x0011cde4e8720764656661756c74056361726f6c03455552066c6561736564b0fdea83dca7b8dd44016301020afdbc97dafed7c2fb1802');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803584', 1798918395587677000, 240792141, '\x0011cde4e8720764656661756c7405616c696365034555520670696e6e6564c087d584dca7b8dd440163013203fda497dafed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803585', 1798918395595202000, 240792141, '\x0011cde4e8720764656661756c7405616c696365034555520670696e6e6564ffffffffffffffff7f0163013203fea497dafed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803586', 1798918395598874000, 240792141, '\x0011cde4e8720764656661756c7403626f6203455552056b65796564a8deff89dca7b8dd440163010a04fdac97dafed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803587', 1798918395603771000, 240792141, '\x0005cde4e8720764656661756c7405616c6963650345555200000163011e05fd9497dafed7c2fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803588', 1798918395607466000, 240792141, '\x0001cde4e8720764656661756c7405616c6963650345555200000163011402fe8c97dafed7c2fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803589', 1798918395611569000, 240792141, '\x0011cde4e8720764656661756c7405616c6963650345555207736574746c6564b0bd8590dca7b8dd440163012806fd9c97dafed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803590', 1798918395615141000, 240792141, '\x0011cde4e8720764656661756c7405616c6963650345555207736574746c6564ffffffffffffffff7f0163012806fe9c97dafed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803591', 1798918395617631000, 240792141, '\x0401cde4e8720764656661756c7405616c6963650345555207736574746c65648886c7f5fed7c2fb180163012806ff9c97dafed7c2fb18000001cde4e8720764656661756c74046461766503455552000001630128078886c7f5fed7c2fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803592', 1798918395619191000, 240792141, '\x0400cde4e8720764656661756c740000056168656164d0bfa9f6fed7c2fb1801630008d0bfa9f6fed7c2fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803593', 1798918395623133000, 240792141, '\x0002cde4e8720764656661756c74046572696e0345555208626f72726f776564c6ede193dca7b8dd440163010509c6edb1f6fed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803595', 1798918395626450000, 240792141, '\x0009cde4e87202763305616c6963650345555200000163010100e8f1e0f9fed7c2fb180018050163010201e8f9e0f9fed7c2fb18001001cde4e87202763303626f62034555520163010302e881e1f9fed7c2fb18001001cde4e872027633056361726f6c034555520163010403e889e1f9fed7c2fb18001001cde4e8720276330777616c6c657430034555520163010504e891e1f9fed7c2fb18001001cde4e8720276330777616c6c657431034555520163010505e899e1f9fed7c2fb18001001cde4e8720276330777616c6c657432034555520163010506e8a1e1f9fed7c2fb18001001cde4e8720276330777616c6c657433034555520163010507e8a9e1f9fed7c2fb18001001cde4e8720276330777616c6c657434034555520163010508e8b1e1f9fed7c2fb18001001cde4e8720276330777616c6c657435034555520163010509e8b9e1f9fed7c2fb18001001cde4e8720276330777616c6c65743603455552016301050ae8c1e1f9fed7c2fb18001001cde4e8720276330777616c6c65743703455552016301050be8c9e1f9fed7c2fb18001001cde4e8720276330777616c6c65743803455552016301050ce8d1e1f9fed7c2fb18001001cde4e8720276330777616c6c65743903455552016301050de8d9e1f9fed7c2fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803596', 1798918395628218000, 240792141, '\x0011cde4e87202763303626f62034555520662756d706564e8aea7c19dddc2fb180163010302e981e1f9fed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803597', 1798918395628801000, 240792141, '\x0011cde4e87202763303626f62034555520662756d706564ffffffffffffffff7f0163010302ea81e1f9fed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803598', 1798918395631504000, 240792141, '\x0011cde4e87202763303626f62034555520662756d706564ffffffffffffffff7f0163010302eb81e1f9fed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803599', 1798918395635518000, 240792141, '\x0011cde4e872027633056361726f6c0345555209646973706c61636564c08de5c49dddc2fb180163010403e989e1f9fed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803600', 1798918395636557000, 240792141, '\x0011cde4e872027633056361726f6c0345555209646973706c61636564ffffffffffffffff7f0163010403ea89e1f9fed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803601', 1798918395638551000, 240792141, '\x0401cde4e872027633056361726f6c0345555205726976616cb8a5c3fffed7c2fb180163010403eb89e1f9fed7c2fb1800');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803602', 1798918395643514000, 240792141, '\x0011cde4e8720276330777616c6c65743003455552046d616e79d0f5a39fdca7b8dd440163010504e991e1f9fed7c2fb1801');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803603', 1798918395647501000, 240792141, '\x0011cde4e8720276330777616c6c65743103455552046d616e79a8c795a1dca7b8dd440163010505e999e1f9fed7c2fb1802');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803604', 1798918395648726000, 240792141, '\x0011cde4e8720276330777616c6c65743203455552046d616e798097e1a1dca7b8dd440163010506e9a1e1f9fed7c2fb1803');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803605', 1798918395651604000, 240792141, '\x0011cde4e8720276330777616c6c65743303455552046d616e7980fe8fa3dca7b8dd440163010507e9a9e1f9fed7c2fb1804');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803606', 1798918395655691000, 240792141, '\x0011cde4e8720276330777616c6c65743403455552046d616e79e89485a5dca7b8dd440163010508e9b1e1f9fed7c2fb1805');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803607', 1798918395658947000, 240792141, '\x0011cde4e8720276330777616c6c65743503455552046d616e79a8eccda6dca7b8dd440163010509e9b9e1f9fed7c2fb1806');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803608', 1798918395661960000, 240792141, '\x0011cde4e8720276330777616c6c65743603455552046d616e7998e486a8dca7b8dd44016301050ae9c1e1f9fed7c2fb1807');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803609', 1798918395667751000, 240792141, '\x0011cde4e8720276330777616c6c65743703455552046d616e7988d5e8aadca7b8dd44016301050be9c9e1f9fed7c2fb1808');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803610', 1798918395669213000, 240792141, '\x0011cde4e8720276330777616c6c65743803455552046d616e79988fc3abdca7b8dd44016301050ce9d1e1f9fed7c2fb1809');
INSERT INTO public.earmark_change (xid, at, writer, changes) VALUES ('803611', 1798918395671697000, 240792141, '\x0011cde4e8720276330777616c6c65743903455552046d616e79a892d9acdca7b8dd44016301050de9d9e1f9fed7c2fb180a');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('003b03a7-af91-f0e8-b0ea-2113894f5d66', 0, 1798918395560051324, 0, 0, 1, '', '\x0064656661756c7400616c6963650045555200', '\x01390000000000000000', 'c', 9, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00cf2eba-b965-52ad-7c9e-11805aa92502', 11, 1798918395560059516, 0, 0, 1, '', '\x0064656661756c74006361726f6c0045555200', '\x01330000000000000000', 'c', 3, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('005b015a-6573-07f8-0013-b4b6d603b4e4', 0, 1798918395560991834, 0, 0, 1, '', '\x006e65742c615c2c622cc3a900616c6963650045555200', '\x01390000000000000000', 'c', 9, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0083e2fd-c4ef-0f27-5599-ee5bb6fdb816', 12, 1798918395560992858, 0, 0, 1, '', '\x006e65742c615c2c622cc3a900616c6963650045555200', '\x4e3131353739323038393233373331363139353432333537303938353030383638373930373835333236393938343636353634303536343033393435373538343030373931333132393633393933350000000000000000', 'c', 115792089237316195423570985008687907853269984665640564039457584007913129639935, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01ce2163-719f-8357-c5b7-5868c04e235d', 0, 3661960749161247285, 1798918395572359001, 0, 0, '', '\x0164656661756c74000000', '\x013018f70abfec018f58', 'expired', 0, '{"wallets":["alice"],"requests":[{"serial":1,"wallet":"alice","tokens":["c:2"],"id":16547109961087744939}],"listed":1,"serial":1,"lastClaim":16547109961087744939,"claimedAt":1798918395572359000}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0055d3ae-fc95-0fd7-b9fb-7316416882df', 1, 1798918395560057469, 4952518395579075000, 1, 17, 'leased', '\x0064656661756c74006361726f6c0045555200', '\x01310000000000000000', 'c', 1, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0079955a-83bb-f0a8-353c-0cb03f990976', 10, 1798918395560058493, 4952518395585806000, 2, 17, 'leased', '\x0064656661756c74006361726f6c0045555200', '\x01320000000000000000', 'c', 2, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01ae821a-691e-8f5b-6a21-435ee025cbd6', 0, 5337083407310175487, 4952518395585806000, 0, 0, '', '\x0164656661756c74000000', '\x013018f70abfec6809b8', 'leased', 0, '{"wallets":["carol"],"requests":[{"serial":1,"wallet":"carol","tokens":["c:1"],"id":16547109959131334190},{"serial":2,"wallet":"carol","tokens":["c:10"],"id":16547109944823572940}],"listed":2,"serial":2,"lastClaim":16547109944823572940,"claimedAt":1798918395585806000}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('024da549-f379-04cd-ae24-ef5ca34b34da', 0, 7719948723577226585, 4952518395579075000, 0, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'carol', 0, '{"held":2}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0025ba09-6d4f-8654-21bf-fa8d50519b32', 9, 1798918395626282217, 4952518395658729000, 6, 17, 'many', '\x0076330077616c6c6574350045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00b048bc-d33b-8b3e-8008-7a5c554390f5', 3, 1798918395560055422, 9223372036854775807, 1, 17, 'pinned', '\x0064656661756c7400616c6963650045555200', '\x0235300000000000000000', 'c', 50, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01fe5173-47c4-7c19-e68b-866538747fe1', 0, 5766802092466653569, 4952518395587544000, 0, 0, '', '\x0164656661756c74000000', '\x013018f70abfece943c0', 'pinned', 0, '{"wallets":["alice"],"requests":[{"serial":1,"wallet":"alice","tokens":["c:3"],"id":16547109999741294137}],"listed":1,"serial":1,"lastClaim":16547109999741294137,"claimedAt":1798918395587544000,"pinnedAt":1798918395595071501,"ref":"pinned-ref"}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01ea6202-da03-f385-129b-1875ea213b7a', 0, 7981549771858762721, 4952518395598729000, 0, 0, '', '\x0164656661756c74000000', '\x013018f70abfed93ef28', 'keyed', 0, '{"wallets":["bob"],"requests":[{"serial":1,"wallet":"bob","tokens":["c:4"],"id":16547109946578250140,"key":"k","params":"\"bob\" \"EUR\" 7 3153600000000000000 0 \"\"","change":["3"]}],"listed":1,"serial":1,"lastClaim":16547109946578250140,"claimedAt":1798918395598729000}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('020fd215-4b12-b2b8-af6d-5895c69d2489', 0, 1868310264100354487, 4952518395598729000, 0, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'bob', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00b5e98f-0854-af1a-1a30-05e2cf45a5b6', 4, 1798918395560056445, 4952518395598729000, 1, 17, 'keyed', '\x0064656661756c7400626f620045555200', '\x0231300000000000000000', 'c', 10, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0659f399-1e44-d691-2ef8-dd58ea506c4c', 0, 5964559434518838225, 0, 0, 0, '', '\x0664656661756c74000000', '\x01300000000000000000', 'event', 0, '1');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('005ad33f-e25b-44c3-71f6-ac6d5fe4b054', 5, 1798918395560053373, 0, 0, 5, '', '\x0064656661756c7400616c6963650045555200', '\x0233300000000000000000', 'c', 30, '{"reason":"a court''s order","frozenAt":1798918395603618000}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00b8636f-d3ac-525c-c330-1273d74d9e97', 2, 1798918395560052350, 0, 0, 1, '', '\x0064656661756c7400616c6963650045555200', '\x0232300000000000000000', 'c', 20, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00c16bc5-4059-1325-b897-9ec9f9f33646', 7, 1798918395617461000, 0, 0, 1, '', '\x0064656661756c7400646176650045555200', '\x0234300000000000000000', 'c', 40, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('02454ad8-2067-9228-590c-4134d2650b98', 0, 5211632719344860015, 4952518395611406000, 0, 0, '', '\x0264656661756c74000000', '\x01300000000000000000', 'alice', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00a2148b-c63f-3bd6-5071-0db1c1b56b67', 9, 1798918395619210950, 4952518395619210950, 1, 2, 'borrowed', '\x0064656661756c74006572696e0045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0122b539-eaae-f1a4-0ff1-0cd14e90bae0', 0, 3964305443349362765, 4952518395619210950, 0, 0, '', '\x0164656661756c74000000', '\x013018f70abfeecc76c6', 'borrowed', 0, '{"wallets":["erin"],"requests":[{"serial":1,"wallet":"erin","tokens":["c:9"],"id":1,"at":1798918395619210950}],"listed":1,"serial":1,"lastClaim":1,"claimedAt":1798918395619210950}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01dc97bb-289a-72de-f396-3d6a6410dd24', 0, 6083073148377947017, 1798918515624913000, 0, 0, '', '\x0164656661756c74000000', '\x013018f70abfef237868', 'fenced', 0, '{"fence":1798918515624913000}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('002cc50e-4f06-dd5e-f08d-80e59d6b4a95', 0, 1798918395626273000, 0, 0, 9, '', '\x00763300616c6963650045555200', '\x01310000000000000000', 'c', 1, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00424a4d-d32d-6655-ef81-1c86a93b7e00', 1, 1798918395626274024, 0, 0, 5, '', '\x00763300616c6963650045555200', '\x01320000000000000000', 'c', 2, '{"reason":"unconfirmed","frozenAt":1798918395626273000,"onArrival":true}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0705edd6-d373-0735-8ebc-c2c828b32971', 0, 6499007320428191585, 0, 0, 0, '', '\x077633000000', '\x01300000000000000000', 'indexer', 0, '{"position":"100"}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('022628a9-0358-3e7a-fd59-0bc7977b3254', 0, 3254009459419710025, 1798918575628081000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'bob', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('027dd8df-1143-69d6-c537-163f9c421bfa', 0, 2238965750130413327, 4952518395651424000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet3', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('005b5798-3b17-186e-7432-4263982f1b2c', 7, 1798918395626280169, 4952518395651424000, 4, 17, 'many', '\x0076330077616c6c6574330045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0241c552-c7a8-1fa6-8dd4-67de0f414457', 0, 1990560677868837341, 4952518395661759000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet6', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00627b8f-f988-b52c-1370-4da99531eb02', 2, 1798918395626275051, 9223372036854775807, 1, 17, 'bumped', '\x00763300626f620045555200', '\x01330000000000000000', 'c', 3, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0162e99e-a1da-eaf6-06ad-e41da35d9d8d', 0, 4238203492743364401, 1798918575628081000, 0, 0, '', '\x017633000000', '\x013018f70abfef53cf68', 'bumped', 0, '{"wallets":["bob"],"requests":[{"serial":1,"wallet":"bob","tokens":["c:2"],"id":16547109951374762349}],"listed":1,"serial":1,"lastClaim":16547109951374762349,"claimedAt":1798918395628081000,"pinnedAt":1798918395628674440,"ref":"dear","versions":[{"ref":"cheap","inputs":["c:2"]},{"ref":"dear","inputs":["c:2"]}]}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('026d3396-9ab6-bdbf-4dca-ce348c4b5162', 0, 5927539610297561163, 4952518395655441000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet4', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01ce787c-1f36-f160-7ce0-dfc5ae99c1c9', 0, 4418524787273681527, 1798918575635384000, 0, 0, '', '\x017633000000', '\x013018f70abfefc33ec0', 'displaced', 0, '{"wallets":["carol"],"requests":[{"serial":1,"wallet":"carol","tokens":["c:3"],"id":16547109987890338166}],"listed":1,"serial":1,"lastClaim":16547109987890338166,"claimedAt":1798918395635384000,"pinnedAt":1798918395636437580,"ref":"lost","lost":[{"id":"c:3","by":"rival"}]}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0691eae2-814e-081f-9589-3f2d45787a5e', 0, 5435862008450067975, 0, 0, 0, '', '\x067633000000', '\x01300000000000000000', 'event', 0, '2');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('02713d3d-7e43-ace7-0a1a-bcc8842d0bbd', 0, 73340665807994861, 4952518395643362000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet0', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00ed626d-274f-903f-81b4-d92474128515', 4, 1798918395626277097, 4952518395643362000, 1, 17, 'many', '\x0076330077616c6c6574300045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('029efa68-809e-ace3-1ad1-5c71d0826eb1', 0, 5660772345682604147, 4952518395647321000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet1', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0098e652-fea3-c9ba-6356-e96a0f9ece16', 5, 1798918395626278121, 4952518395647321000, 2, 17, 'many', '\x0076330077616c6c6574310045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00f06215-c8cf-1e47-1418-abb77f204cb5', 8, 1798918395626281193, 4952518395655441000, 5, 17, 'many', '\x0076330077616c6c6574340045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0255128f-2fde-408e-ce73-8fff92d8c7de', 0, 1511523773349217995, 4952518395648560000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet2', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0073a5e2-a542-4f3f-1265-8b5c7346d2d6', 6, 1798918395626279145, 4952518395648560000, 3, 17, 'many', '\x0076330077616c6c6574320045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00775438-0733-be71-7817-73422faf9a75', 10, 1798918395626283241, 4952518395661759000, 7, 17, 'many', '\x0076330077616c6c6574360045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00870605-2c4f-4148-8244-47b6091c88ef', 12, 1798918395626285289, 4952518395669039000, 9, 17, 'many', '\x0076330077616c6c6574380045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('026ddba4-39c1-d9d1-1a3c-9776df4b7e5f', 0, 6817019069773476735, 4952518395658729000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet5', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0093a873-0f9f-e9c0-0b0a-3a4b725fc01c', 13, 1798918395626286313, 4952518395671497000, 10, 17, 'many', '\x0076330077616c6c6574390045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('026d51b7-54c3-f7f3-e1ae-76cf5a0594ab', 0, 2944899745821000701, 4952518395667557000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet7', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('00c022fa-e758-333e-0c51-067d160855a8', 11, 1798918395626284265, 4952518395667557000, 8, 17, 'many', '\x0076330077616c6c6574370045555200', '\x01350000000000000000', 'c', 5, NULL);
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0289ef27-cdb5-3dae-5595-7acf821d7bcf', 0, 1525366474173126225, 4952518395669039000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet8', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('036e4b39-36e3-3702-0954-36cf002455b9', 116, 5089513604137765955, 0, 0, 0, '', '\x037633000000', '\x01300000000000000000', 'many', 0, '[{"serial":9,"wallet":"wallet8","tokens":["c:12"],"id":16547109960114792342,"key":"wallet8","params":"\"wallet8\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}]');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('028f3f0c-7c9b-ca48-f81b-20a34acd78fe', 0, 3180481587099137357, 4952518395671497000, 0, 0, '', '\x027633000000', '\x01300000000000000000', 'wallet9', 0, '{"held":1}');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('0339e061-f534-4001-b3ca-20640bbd0bc1', 226, 2890090823215832283, 0, 0, 0, '', '\x037633000000', '\x01300000000000000000', 'many', 0, '[{"serial":10,"wallet":"wallet9","tokens":["c:13"],"id":16547109940339996981,"key":"wallet9","params":"\"wallet9\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}]');
INSERT INTO public.earmark_live (key, idx, version, until, serial, flags, holder, owner, rank, name, amount, body) VALUES ('01b0b2a9-c157-e842-2fae-1dc287d125c0', 0, 7859869501446150223, 4952518395671497000, 0, 0, '', '\x017633000000', '\x013018f70abff03cfad0', 'many', 0, '{"wallets":["wallet0","wallet1","wallet2","wallet3","wallet4","wallet5","wallet6","wallet7","wallet8","wallet9"],"requests":[{"serial":1,"wallet":"wallet0","tokens":["c:4"],"id":16547109962683620223,"key":"wallet0","params":"\"wallet0\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":2,"wallet":"wallet1","tokens":["c:5"],"id":16547109933874192362,"key":"wallet1","params":"\"wallet1\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":3,"wallet":"wallet2","tokens":["c:6"],"id":16547109984969569938,"key":"wallet2","params":"\"wallet2\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":4,"wallet":"wallet3","tokens":["c:7"],"id":16547109976854568357,"key":"wallet3","params":"\"wallet3\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":5,"wallet":"wallet4","tokens":["c:8"],"id":16547109947957674925,"key":"wallet4","params":"\"wallet4\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":6,"wallet":"wallet5","tokens":["c:9"],"id":16547109984901678864,"key":"wallet5","params":"\"wallet5\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":7,"wallet":"wallet6","tokens":["c:10"],"id":16547109979706149926,"key":"wallet6","params":"\"wallet6\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]},{"serial":8,"wallet":"wallet7","tokens":["c:11"],"id":16547109992158329632,"key":"wallet7","params":"\"wallet7\" \"EUR\" 1 3153600000000000000 0 \"\"","change":["4"]}],"pages":"dOI=","listed":10,"serial":10,"lastClaim":16547109940339996981,"claimedAt":1798918395671497000}');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (1, 0, true, '2027-01-02 19:33:15.378965');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (2, 1, true, '2027-01-02 19:33:15.395193');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (3, 2, true, '2027-01-02 19:33:15.451078');
INSERT INTO public.earmark_schema_version (id, version_id, is_applied, tstamp) VALUES (4, 3, true, '2027-01-02 19:33:15.459036');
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
