-- KEYS: the stream. ARGV: the ids of entries that the broker has confirmed.
redis.call('XACK', KEYS[1], 'relay', unpack(ARGV))
redis.call('XDEL', KEYS[1], unpack(ARGV))
return {}
