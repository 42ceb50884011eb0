-- KEYS: the sale, its buyers. ARGV: its end. Lets a staged sale sell. After the end it seals the sale, so that no step
-- of the clock can open it again, and returns the final number of purchases.
local stored = redis.call('HGET', KEYS[1], 'phase')
if now() < tonumber(ARGV[1]) then
  if stored == 'staged' then redis.call('HSET', KEYS[1], 'phase', 'live') end
  return {}
end
if stored and stored ~= 'sealed' then redis.call('HSET', KEYS[1], 'phase', 'sealed') end
return {tostring(redis.call('HLEN', KEYS[2]))}
