-- KEYS: the sale. The code leaves Redis only while the sale is open.
local sale = redis.call('HMGET', KEYS[1], 'phase', 'starts', 'ends', 'code', 'left', 'terms')
local time = now()
local phase = phase_at(time, sale[1], sale[2], sale[3])
return {phase, string.format('%.0f', time), sale[5] or '0', phase == 'OPEN' and sale[4] or '', sale[6] or ''}
