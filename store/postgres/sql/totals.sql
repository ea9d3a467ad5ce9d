-- {digits} and {holder} are what the totals are split by. The clauses that select the tokens follow. Flag 4 is a freeze.
WITH clock AS MATERIALIZED (SELECT {schema}.earmark_now() AS now, 9223372036854775807 AS forever)
SELECT owner, {digits} AS digits, {holder} AS whose,
    count(*) FILTER (WHERE flags & 4 = 0 AND until <= (SELECT now FROM clock)),
    (sum(amount) FILTER (WHERE flags & 4 = 0 AND until <= (SELECT now FROM clock)))::text,
    count(*) FILTER (WHERE until > (SELECT now FROM clock) AND until < (SELECT forever FROM clock) AND flags & 4 = 0),
    (sum(amount) FILTER (WHERE until > (SELECT now FROM clock) AND until < (SELECT forever FROM clock) AND flags & 4 = 0))::text,
    count(*) FILTER (WHERE until = (SELECT forever FROM clock) AND flags & 4 = 0),
    (sum(amount) FILTER (WHERE until = (SELECT forever FROM clock) AND flags & 4 = 0))::text,
    count(*) FILTER (WHERE flags & 4 <> 0),
    (sum(amount) FILTER (WHERE flags & 4 <> 0))::text
FROM {schema}.earmark_live
