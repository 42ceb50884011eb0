-- KEYS: the stream. ARGV: count, idle milliseconds. Returns id, purchase, id, purchase and so on.
-- All nodes read under one consumer name: idle time alone says that an entry was abandoned, and no dead names pile up.
if redis.call('XLEN', KEYS[1]) == 0 then return {} end
-- Fails if the group exists.
redis.pcall('XGROUP', 'CREATE', KEYS[1], 'relay', '0')
local entries = redis.call('XAUTOCLAIM', KEYS[1], 'relay', 'node', ARGV[2], '0-0', 'COUNT', ARGV[1])[2]
if #entries == 0 then
  local read = redis.call('XREADGROUP', 'GROUP', 'relay', 'node', 'COUNT', ARGV[1], 'STREAMS', KEYS[1], '>')
  if read then entries = read[1][2] end
end
local flat = {}
for _, entry in ipairs(entries) do
  flat[#flat + 1] = entry[1]
  flat[#flat + 1] = entry[2][2]
end
return flat
