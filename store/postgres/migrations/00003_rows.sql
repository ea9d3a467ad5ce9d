-- +goose Up

-- Every payment would queue behind an upgrade that waits for a dump.
SET LOCAL lock_timeout = '2s';
LOCK earmark_token, earmark_record, earmark_change;

-- The rows of package store. Package sqlrow says how key, owner and rank are made. No index has a lease's columns,
-- so taking or ending a lease touches none. A row without an owner exists only within a transaction: see
-- earmark_commit.
CREATE TABLE earmark_live (
    key     uuid NOT NULL,
    version bigint,
    until   bigint,
    flags   bigint,
    holder  text COLLATE "C",
    owner   bytea, -- kind, TMS, wallet and type
    rank    bytea, -- amount and time
    id      text,
    amount  numeric,
    body    text -- JSON, or empty
) WITH (fillfactor = 90, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false);

CREATE TABLE earmark_archive (LIKE earmark_live);

-- A row's first update drops its padding, which leaves room on the page for later ones. A lower fillfactor would
-- leave room too, but have the page pruned after every update.
ALTER TABLE earmark_live ADD padding text DEFAULT repeat(' ', 48);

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
                   convert_to(tms, 'UTF8') || nul || convert_to(name || ':' || number, 'UTF8')), 1, 15), 'hex')::uuid AS key,
               set_byte(nul, 0, kind) || convert_to(tms, 'UTF8') || nul || convert_to(wallet, 'UTF8') || nul || convert_to(type, 'UTF8') || nul AS owner,
               CASE WHEN archived THEN '' ELSE set_byte(nul, 0, length(amount::text)) || convert_to(amount::text, 'UTF8') END || int8send(at) AS rank,
               version, until, flags, holder, name || ':' || number AS id, amount, coalesce(body, '') AS body
        FROM old
    ), live AS (
        INSERT INTO earmark_live SELECT key, version, until, flags, holder, owner, rank, id, amount, body FROM new WHERE NOT archived
    )
    INSERT INTO earmark_archive SELECT key, version, until, flags, holder, owner, rank, id, amount, body FROM new WHERE archived;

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
-- As partial indexes, these two are of no use to a look-up by key, which could otherwise be planned as a walk of one.
-- They have no duplicates, so looking for some before each split of a page would be wasted.
CREATE INDEX earmark_live_order ON earmark_live (owner, rank, key) WITH (deduplicate_items = off) WHERE owner IS NOT NULL;
CREATE INDEX earmark_archive_order ON earmark_archive (owner, rank, key) WITH (deduplicate_items = off) WHERE owner IS NOT NULL;

DROP FUNCTION earmark_swap, earmark_write, earmark_trim;
DROP TABLE earmark_token, earmark_record;
TRUNCATE earmark_change;
ALTER TABLE earmark_change RENAME source TO writer;
-- A row without changes marks how far the log was trimmed.
ALTER TABLE earmark_change RENAME news TO changes;
ALTER TABLE earmark_change ALTER changes DROP NOT NULL;

-- date_part spares the decimal arithmetic of extract, and still has every microsecond.
CREATE OR REPLACE FUNCTION earmark_now() RETURNS bigint LANGUAGE sql VOLATILE
AS $$ SELECT (date_part('epoch', clock_timestamp()) * 1000000)::bigint * 1000 $$;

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

-- earmark_commit makes all of some writes or, if a row is not as they expect or the time is not within their
-- bounds, none. Then it reads the change log, if there is a reader.
--
-- A key that should not exist is inserted into earmark_live, even if it is bound for the archive or only checked,
-- so that one unique index decides between any two writers. A row leaves that index only in the transaction that
-- archives it, so once the insert has succeeded, a look at the archive is certain. That needs read committed.
--
-- Most batches have no conflict. So unless it is told to be careful, it writes first, and rolls back and checks only
-- if a row was not as expected. A careful call never rolls back, so it can be part of a larger transaction.
-- Neither takes a subtransaction.
--
-- The joins say BETWEEN for "equal". Given =, the planner walks all of a table that was empty when last analysed.
-- +goose StatementBegin
CREATE PROCEDURE earmark_commit(
    home text, lock_wait text, careful boolean, valid_from bigint, valid_until bigint,
    -- For each write: its key, the version that it expects or zero, and as much of its new row as it needs.
    keys uuid[], was bigint[],
    versions bigint[], untils bigint[], flag_sets bigint[], holders text[], bodies text[],
    owners bytea[], ranks bytea[], ids text[], amounts text[],
    -- What to do with which writes. One that is in no list only checks its row, which needs a careful call.
    inserts int[],  -- keys that were absent; a negative one is inserted without its row, and deleted again
    updates int[],  -- live rows that keep their place in the index
    deletes int[],  -- rows that go, or are written anew; an archived one needs a careful call
    archives int[], -- rows for the archive
    rewrites int[], -- live rows whose key was deleted first
    -- The entry for the change log and its writer, and the log's reader with what it has not seen.
    entry bytea, self bigint, reader bigint, read_from xid8, lingering xid8[], INOUT trim_from xid8, INOUT seen pg_snapshot,
    -- changed are the writes whose rows were not as expected.
    INOUT unread bytea[] DEFAULT NULL, INOUT changed int[] DEFAULT NULL, INOUT clock bigint DEFAULT NULL)
LANGUAGE plpgsql AS $$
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
-- +goose StatementEnd
