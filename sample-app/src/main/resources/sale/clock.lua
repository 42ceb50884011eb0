-- Stands before each script that needs the time. Redis's clock is the only one that opens and ends a sale.
local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function phase_at(time, stored, starts, ends)
  if not stored then return 'MISSING' end
  if stored == 'sealed' or time >= tonumber(ends) then return 'OVER' end
  if stored == 'staged' or time < tonumber(starts) then return 'UPCOMING' end
  return 'OPEN'
end
