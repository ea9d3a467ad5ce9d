-- Charges one request to each bucket in KEYS. A bucket holds the time at which it is full.
-- ARGV has an interval and a refill time for each. Returns, for each, 0 or how long to wait.
-- All are whole microseconds below 2^53, which Lua's numbers hold exactly.
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local waits = {}
for i, key in ipairs(KEYS) do
  local interval, refill = tonumber(ARGV[2 * i - 1]), tonumber(ARGV[2 * i])
  local stored = math.max((tonumber(redis.call('GET', key)) or 0) - now, 0)
  -- No bucket is emptier than empty, even after its limit was raised or the clock was set back.
  local debt = math.min(stored, refill)
  waits[i] = math.max(debt + interval - refill, 0)
  if waits[i] == 0 then
    debt = debt + interval
  end
  if debt ~= stored then
    local full = now + debt
    redis.call('SET', key, string.format('%d', full), 'PXAT', string.format('%d', math.floor(full / 1000) + 1))
  end
end
return waits
