-- KEYS: the sale. ARGV: starts, ends, code, limit, stock, expires, terms as JSON. A staged sale sells nothing yet.
if redis.call('EXISTS', KEYS[1]) == 0 then
  redis.call('HSET', KEYS[1], 'phase', 'staged', 'starts', ARGV[1], 'ends', ARGV[2], 'code', ARGV[3],
    'limit', ARGV[4], 'left', ARGV[5], 'expires', ARGV[6], 'terms', ARGV[7])
  redis.call('PEXPIREAT', KEYS[1], ARGV[6])
end
return {}
