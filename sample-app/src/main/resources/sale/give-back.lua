-- KEYS: the sale. ARGV: order number, quantity. Counts once for each order, and never revives an expired sale.
if redis.call('EXISTS', KEYS[1]) == 1 and redis.call('HSETNX', KEYS[1], 'returned:' .. ARGV[1], 1) == 1 then
  redis.call('HINCRBY', KEYS[1], 'left', ARGV[2])
end
return {}
