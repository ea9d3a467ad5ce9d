-- A full bucket is the same as none. SKIP LOCKED keeps this out of any deadlock.
DELETE FROM earmark_ratelimit_buckets WHERE key = ANY (ARRAY(
    SELECT key FROM earmark_ratelimit_buckets WHERE full_at < now() LIMIT $1 FOR UPDATE SKIP LOCKED
))
