-- +goose Up

-- Every payment would queue behind an upgrade that waits for a dump.
SET LOCAL lock_timeout = '2s';
LOCK earmark_token, earmark_record, earmark_change;

-- The rows of package store. Package sqlrow says how key, owner and rank are made. No index has a lease's columns,
-- so taking or ending a lease touches none. A row without an owner exists only within a transaction: see
-- earmark_commit.
CREATE TABLE earmark_live (
    key     uuid NOT NULL,
    idx     bigint,
    version bigint,
    until   bigint,
    serial  bigint,
    flags   smallint,
    holder  text COLLATE "C",
    owner   bytea, -- kind, TMS, wallet and type
    rank    bytea, -- amount and time
    name    text COLLATE "C",
    amount  numeric,
    body    text -- JSON
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

CREATE TABLE earmark_archive (LIKE earmark_live);

-- +goose StatementBegin
DO $$
DECLARE
    forever CONSTANT bigint := 9223372036854775807;
    nul CONSTANT bytea := '\x00';
    granted record;
BEGIN
    WITH quota AS (
        SELECT tms, name AS wallet, version, created FROM earmark_record WHERE kind = 1
    ), token AS (
        SELECT t.*, substring(id FROM '^(.*):') AS name, substring(id FROM '[0-9]+$')::numeric AS number,
               holder <> '' AND spender = '' AND q.wallet IS NOT NULL AS counted
        FROM earmark_token t LEFT JOIN quota q USING (tms, wallet)
    ), old AS (
        SELECT spender <> '' AS archived, 0 AS kind, tms, name, number, version, origin + 4 * frozen::int + 16 * counted::int AS flags,
               wallet, type, amount, coalesce(nullif(spender, ''), holder) AS holder,
               CASE WHEN spender <> '' THEN spent_at WHEN pinned THEN forever ELSE expires END AS until,
               CASE WHEN spender <> '' THEN spent_at ELSE 0 END AS at,
               CASE WHEN frozen THEN json_build_object('reason', reason)::text END AS body
        FROM token
        UNION ALL
        SELECT closed, 1, tms, name, 0, version, 0, '', '', 0, '',
               CASE WHEN closed THEN created ELSE due END, CASE WHEN closed THEN due ELSE created END, body
        FROM earmark_record WHERE kind = 0
        UNION ALL
        SELECT false, 2, tms, wallet, 0, q.version, 0, '', '', 0, '', 0, q.created, json_build_object('held', count(*))::text
        FROM quota q JOIN token USING (tms, wallet) WHERE counted GROUP BY tms, wallet, q.version, q.created
    ), new AS (
        SELECT archived,
               encode(set_byte(nul, 0, kind) || substr(sha256(
                   convert_to(tms, 'UTF8') || nul || convert_to(name, 'UTF8') || nul || convert_to(number::text, 'UTF8')), 1, 15), 'hex')::uuid AS key,
               CASE WHEN number > forever THEN number - 18446744073709551616 ELSE number END AS idx,
               set_byte(nul, 0, kind) || convert_to(tms, 'UTF8') || nul || convert_to(wallet, 'UTF8') || nul || convert_to(type, 'UTF8') || nul AS owner,
               CASE WHEN archived THEN '' ELSE set_byte(nul, 0, length(amount::text)) || convert_to(amount::text, 'UTF8') END || int8send(at) AS rank,
               version, until, flags, holder, name, amount, body
        FROM old
    ), live AS (
        INSERT INTO earmark_live SELECT key, idx, version, until, 0, flags, holder, owner, rank, name, amount, body FROM new WHERE NOT archived
    )
    INSERT INTO earmark_archive SELECT key, idx, version, until, 0, flags, holder, owner, rank, name, amount, body FROM new WHERE archived;

    -- A write to it makes a transaction that has only read wait for the synchronous standbys.
    CREATE SEQUENCE earmark_fence;

    -- The roles that could use the old tables can use the new ones.
    FOR granted IN
        SELECT CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role, privilege_type AS privilege
        FROM pg_class, aclexplode(relacl) WHERE oid = 'earmark_token'::regclass
    LOOP
        EXECUTE format('GRANT %s ON earmark_live, earmark_archive TO %s', granted.privilege, granted.role);
        IF granted.privilege = 'SELECT' OR granted.privilege = 'UPDATE' THEN
            EXECUTE format('GRANT %s ON SEQUENCE earmark_fence TO %s', granted.privilege, granted.role);
        END IF;
    END LOOP;
END $$;
-- +goose StatementEnd

ALTER TABLE earmark_live ADD PRIMARY KEY (key);
ALTER TABLE earmark_archive ADD PRIMARY KEY (key);
CREATE INDEX earmark_live_order ON earmark_live (owner, rank, key) WHERE owner IS NOT NULL;
CREATE INDEX earmark_archive_order ON earmark_archive (owner, rank, key);

DROP FUNCTION earmark_swap, earmark_write, earmark_trim;
DROP TABLE earmark_token, earmark_record;
TRUNCATE earmark_change;
ALTER TABLE earmark_change RENAME source TO writer;
-- A row without changes marks how far the log was trimmed.
ALTER TABLE earmark_change RENAME news TO changes;
ALTER TABLE earmark_change ALTER changes DROP NOT NULL;

-- earmark_settings makes the settings that the statements rely on, for the transaction or for the session.
-- +goose StatementBegin
CREATE FUNCTION earmark_settings(home text, locally boolean) RETURNS text[] LANGUAGE plpgsql AS $$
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
-- +goose StatementEnd

-- earmark_begin sets a transaction up, in the schema home. It says whether commits wait for a standby.
-- +goose StatementBegin
CREATE FUNCTION earmark_begin(home text, lock_wait text) RETURNS boolean LANGUAGE plpgsql AS $$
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
-- +goose StatementEnd

-- earmark_trim cuts the change log down to its newest rows, after a mark that resets whoever has not read so far.
-- Keeping rows by age would reset every replica after a pause. It returns the mark's xid for the next call to start
-- from, since beside a long transaction the deleted rows would all be in its way.
-- +goose StatementBegin
CREATE FUNCTION earmark_trim(trim_from xid8, OUT trimmed_to xid8) LANGUAGE plpgsql AS $$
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
-- +goose StatementEnd

-- earmark_commit makes the write sets whose rows are as they expect, and no part of any other. Then it reads the
-- change log.
--
-- A key that should not exist is inserted into earmark_live, even if it is bound for the archive or only checked,
-- so that one unique index decides between any two writers. A row leaves that index only in the transaction that
-- archives it, so once the insert has succeeded, a look at the archive is certain. That needs read committed.
--
-- Most batches have no conflict. So unless it is told to be careful, it writes first, and rolls back and checks only
-- if a row was not as expected. A careful call never rolls back, so it can be part of a larger transaction.
-- Neither takes a subtransaction.
-- +goose StatementBegin
CREATE PROCEDURE earmark_commit(
    home text, lock_wait text, careful boolean,
    -- For each set, from 1: when it may be made, and where its part of entry, for the change log, ends.
    valid_from bigint[], valid_until bigint[], entry_ends int[], entry bytea,
    -- For each write: its set, its key, the version that it expects or zero, and as much of its new row as it needs.
    sets int[], keys uuid[], was bigint[],
    versions bigint[], untils bigint[], serials bigint[], flag_sets smallint[], holders text[], bodies text[],
    idxs bigint[], owners bytea[], ranks bytea[], names text[], amounts text[],
    -- What to do with which writes. The last three need a careful call.
    inserts int[],         -- keys that were absent, in order; a negative one is inserted without its row, and deleted again
    updates int[],         -- live rows that keep their place in the index
    deletes int[],         -- live rows that go, or are written anew
    archives int[],        -- rows for the archive
    rewrites int[],        -- live rows whose key was deleted first
    archive_deletes int[],
    checks int[],          -- live rows that must only stay as they are
    archive_checks int[],
    -- The sets' writer, and the log's reader with what it has not seen: see below.
    self bigint, reader bigint, read_from xid8, lingering xid8[], page int,
    INOUT trim_from xid8, INOUT seen pg_snapshot,
    INOUT unread bytea[] DEFAULT NULL, INOUT conflicts int[] DEFAULT NULL, INOUT clock bigint DEFAULT NULL)
LANGUAGE plpgsql AS $$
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
-- +goose StatementEnd
