-- Ordinary scripts, for make bench and BenchmarkEval. Each heading gives a name and the usual size, which is ARGV[1].
-- KEYS[1] is the script's own key, and ARGV[2] a small number that varies.

--- release a lock: 1
if redis.call('GET', KEYS[1]) == ARGV[2] then
  return redis.call('DEL', KEYS[1])
end
return 0

--- token bucket: 1
local capacity, rate, now = 100, 5, tonumber(ARGV[2])
local state = redis.call('HMGET', KEYS[1], 'tokens', 'at')
local tokens, at = tonumber(state[1]) or capacity, tonumber(state[2]) or now
tokens = math.min(capacity, tokens + math.max(0, now - at) * rate)
local allowed = tokens >= 1
if allowed then tokens = tokens - 1 end
redis.call('HSET', KEYS[1], 'tokens', tokens, 'at', now)
redis.call('EXPIRE', KEYS[1], 60)
return {allowed and 1 or 0, tokens}

--- SET and GET in a loop: 1000
local total = 0
for i = 1, ARGV[1] do
  redis.call('SET', KEYS[1] .. ':' .. i, i)
  total = total + redis.call('GET', KEYS[1] .. ':' .. i)
end
return total

--- count primes: 1000
local count = 0
for n = 2, ARGV[1] do
  local prime, d = true, 2
  while prime and d <= 30 and d < n do
    prime, d = n % d ~= 0, d + 1
  end
  if prime then count = count + 1 end
end
return count

--- call functions: 1000
local function clamp(x, low, high) return x < low and low or x > high and high or x end
local Counter = {}
Counter.__index = Counter
function Counter:add(n) self.total = self.total + clamp(n, 10, 500) end
local counter = setmetatable({total = 0}, Counter)
for i = 1, ARGV[1] do counter:add(i) end
return counter.total

--- build a string: 1000
local parts = {}
for i = 1, ARGV[1] do
  parts[#parts + 1] = string.format('%s=%d', 'field' .. i, i * 7)
end
return #table.concat(parts, '&')

--- count words: 1000
local counts, distinct = {}, 0
for word in string.rep('The quick fox and the dog ', ARGV[1] / 6):gmatch('%a+') do
  word = word:lower()
  counts[word] = (counts[word] or 0) + 1
end
for _ in pairs(counts) do distinct = distinct + 1 end
return distinct

--- sort records: 1000
local players, total = {}, 0
for i = 1, ARGV[1] do table.insert(players, {name = 'p' .. i, score = i * 7919 % 10007}) end
table.sort(players, function(a, b) return a.score > b.score end)
for rank, player in ipairs(players) do total = total + rank * player.score end
return total

--- cjson there and back: 1000
local orders = {}
for i = 1, ARGV[1] do orders[i] = {id = i, item = 'book ' .. i, price = i / 4, tags = {'new', 'gift'}} end
return #cjson.decode(cjson.encode(orders))
