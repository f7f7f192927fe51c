local queue = {}

queue.__index = queue

local floor, huge = math.floor, math.huge

local json = require("json")

function queue.new(capacity)
  return setmetatable({ first = 1, last = 0, capacity = capacity or 16 }, queue)
end

function queue:push(item)
  self.last = self.last + 1
  self[self.last] = item
end

function queue:is_empty()
  return self.first > self.last
end

local function clamp(x, low, high)
  if x < low then return low end
  if x > high then return high end
  return x
end

-- Adds up a list.
local function sum(list)
  local total = 0
  for i = 1, #list do
    total = total + list[i]
  end
  return total
end

for name, value in pairs(settings) do
  print(name .. " = " .. tostring(value))
end

while not done do
  local line = file:read("*l")
  if line == nil then break end
  count = count + 1
end

local colours = { "red", "green", 'blue', }

if ok and result ~= false then
  cache[key] = result
else
  error("no result for " .. key, 2)
end

local function log(level, ...)
  io.stderr:write(string.format(...), "\n")
end

local ratio = (width - 2 * margin) / height

table.sort(players, function(a, b) return a.score >= b.score end)

for i = #stack, 1, -1 do stack[i] = nil end

local defaults = {
  retries = 3,
  delay = 0.25,
  verbose = true,
  hooks = {},
}

x, y = y, x % y

do
  local seen = {}
  function unique(word) return not seen[word] end
end

local usage = [[
usage: tool FILE
]]

return { encode = encode, decode = decode }

assert(type(path) == "string", "the path must be a string")

local year, month = date:match("(%d+)-(%d+)")

function shapes.circle.area(radius)
  return math.pi * radius ^ 2
end

--[[ Calls f on each item,
and keeps what it returns. ]]
local function map(items, f)
  local results = {}
  for index, item in ipairs(items) do
    results[index] = f(item)
  end
  return results
end

local mask = 0xFF

handlers[event.kind](event, context);

local sign = n < 0 and -1 or 1

collectgarbage()
