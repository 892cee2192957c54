import { PROBE_TIMEOUT_MS, SAME_EVENT_MS } from '../../src/health/store.ts';
import {
  LONGEST_BENCH_MS,
  MAX_ENTRIES,
  MAX_PASSES,
  PAGE_SIZE,
  RETENTION_MS,
  RUNNING_MS,
  TURN_MS,
} from './format.ts';

const STORAGE = `
local records, changes, expiry, meta = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local me, epoch, cursor, isNewcomer = ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4] == '1'
-- A client puts its own keyPrefix before keys, but not before channels.
local channel = string.gsub(meta, 'meta$', 'news')
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local changed = false

local function decode(text)
  local ok, value = pcall(cjson.decode, text)
  return ok and type(value) == 'table' and value or nil
end

local function isCount(value)
  return type(value) == 'number' and value >= 0 and value <= now + ${LONGEST_BENCH_MS}
end

local function load(field)
  local entry = decode(redis.call('HGET', records, field))
  if not (entry and type(entry.id) == 'string' and isCount(entry.failedAt)) then return nil end
  if entry.cleared == true then return entry end
  if not (isCount(entry.strikes) and isCount(entry['until'])) then return nil end
  local lease = entry.lease
  local isSound = type(lease) == 'table' and isCount(lease.passes) and isCount(lease['until'])
    and lease['until'] <= math.max(entry['until'], now) + ${RUNNING_MS}
  entry.cleared = nil
  entry.lease = isSound and lease or nil
  return entry
end

local function save(field, entry)
  local revision = redis.call('HINCRBY', meta, 'revision', 1)
  if revision == 1 then
    -- Without their counter, older entries cannot be put in order. Instances offer theirs again.
    redis.call('DEL', records, changes, expiry)
    redis.call('HSET', meta, 'epoch', time[1] .. '.' .. time[2])
  end
  entry.expiresAt = math.max(entry['until'] or 0, now) + ${RETENTION_MS}
  redis.call('HSET', records, field, cjson.encode(entry))
  redis.call('ZADD', changes, revision, field)
  redis.call('ZADD', expiry, entry.expiresAt, field)
  changed = true
end

local function prune()
  local over = math.max(redis.call('ZCOUNT', expiry, '-inf', now), redis.call('ZCARD', expiry) - ${MAX_ENTRIES})
  if over > 0 then
    local fields = redis.call('ZRANGE', expiry, 0, math.min(over, ${PAGE_SIZE * 2}) - 1)
    redis.call('HDEL', records, unpack(fields))
    redis.call('ZREM', changes, unpack(fields))
    redis.call('ZREM', expiry, unpack(fields))
  end
  local last = tonumber(redis.call('ZRANGE', expiry, -1, -1, 'WITHSCORES')[2]) or now
  local life = math.floor(math.min(last - now, ${LONGEST_BENCH_MS + RETENTION_MS}))
  for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, life) end
end
`;

/** Each rule returns the entry to store, or nothing to leave the stored one alone. */
const RULES = `
local function clear(entry, seen)
  for _, id in ipairs(seen) do
    if entry and not entry.cleared and entry.id == id then
      -- The attempt that succeeded may have begun a while ago, and it outweighs only what came before.
      return { cleared = true, id = id, failedAt = math.max(entry.failedAt, now - ${PROBE_TIMEOUT_MS}) }
    end
  end
end

-- The reporter has the next turn. One that has just used such a turn leaves this one open to all and waits, so
-- that instances which never take a turn over, those of 0.1.0 and those that serve one request, get to probe.
local function firstLease(before, due)
  local hadTurn = before and before.holder == me and before.passes == 0
  if hadTurn and (tonumber(redis.call('HGET', meta, 'listeners')) or 0) > 1 then
    return { holder = me, passes = ${MAX_PASSES}, ['until'] = due, yielded = true }
  end
  return { holder = me, passes = 0, ['until'] = due + ${TURN_MS} }
end

local function fail(entry, report)
  local new = {
    id = report.id, route = report.route, code = report.code, strikes = report.strikes,
    afterOutput = report.afterOutput, failedAt = now - report.ageMs,
    ['until'] = report.leftMs and now + report.leftMs or 0,
  }
  if entry and entry.id == new.id then return not entry.cleared and entry or nil end
  -- The operator's last word holds, even if it is the shorter.
  if report.isDrain then return (not entry or new.failedAt >= entry.failedAt) and new or nil end
  if entry and entry.cleared then
    if new.failedAt < entry.failedAt then return nil end
  elseif entry then
    local isBenched = entry['until'] > now
    local isNews = new.strikes > entry.strikes
      or new['until'] > entry['until'] + (isBenched and ${SAME_EVENT_MS} or 0)
      or (not isBenched and new.failedAt > entry.failedAt + ${SAME_EVENT_MS})
    if not isNews then return nil end
    if entry['until'] > new['until'] or entry.strikes > new.strikes then
      if entry['until'] > new['until'] then new['until'], new.code = entry['until'], entry.code end
      new.id, new.strikes = new.id .. '+', math.max(new.strikes, entry.strikes)
    end
  end
  if new['until'] > 0 then new.lease = firstLease(entry and entry.lease, new['until']) end
  return new
end

local function probe(entry, step)
  if not entry or entry.cleared or entry['until'] == 0 then return nil end
  local lease = entry.lease or { passes = 0, ['until'] = 0 }
  local isMine, isLive = lease.holder == me, lease['until'] > now
  if step == 'ask' and not isLive and entry['until'] <= now and lease.passes < ${MAX_PASSES} then
    entry.lease = { holder = me, passes = lease.passes + 1, ['until'] = now + ${TURN_MS} }
  elseif step == 'take' and not isMine and not lease.running and (lease.passes == 0 or lease.yielded) then
    entry.lease = { holder = me, passes = 1, ['until'] = math.max(entry['until'], now) + ${TURN_MS} }
  elseif step == 'run' and (isMine or not (isLive and lease.running)) then
    entry.lease = { holder = me, passes = lease.passes, ['until'] = now + ${RUNNING_MS}, running = true }
  elseif step == 'end' and isMine and lease.running then
    entry.lease = { holder = me, passes = lease.passes, ['until'] = now }
  else
    return nil
  end
  return entry
end
`;

const EXCHANGE = `
local fields = {}
for index = 5, #ARGV do
  local change = decode(ARGV[index])
  if change then
    local entry, result = load(change.field), nil
    if change.clear then result = clear(entry, change.clear) end
    -- A drain that has cleared the one before it is the later of the two, however long it took to arrive.
    if result and change.failure and change.failure.isDrain then change.failure.ageMs = 0 end
    if change.failure then result = fail(result or entry, change.failure) or result end
    if change.probe then result = probe(result or entry, change.probe) or result end
    if result then save(change.field, result) end
    fields[#fields + 1] = change.field
  end
end

local state = redis.call('HMGET', meta, 'epoch', 'revision')
local isFromStart = cursor == 0 or epoch ~= (state[1] or '') or cursor > (tonumber(state[2]) or 0)
if isFromStart then cursor = 0 end
local page = redis.call('ZRANGEBYSCORE', changes, '(' .. cursor, '+inf', 'WITHSCORES', 'LIMIT', 0, ${PAGE_SIZE})
for index = 1, #page, 2 do
  -- An instance that lives for one request has no later chance to ask.
  local leased = isNewcomer and probe(load(page[index]), 'ask')
  if leased then save(page[index], leased) end
  fields[#fields + 1] = page[index]
end
local hasMore = #page == ${PAGE_SIZE * 2}
cursor = hasMore and page[#page] or redis.call('HGET', meta, 'revision')

if changed then
  -- A user who may not publish still shares health, at the pace of the other instances' polling.
  local heard = redis.pcall('PUBLISH', channel, (state[1] or '') .. ':' .. (redis.call('HGET', meta, 'revision') or 0))
  redis.call('HSET', meta, 'listeners', type(heard) == 'number' and heard or 0)
  prune()
end
local reply = { now, channel, state[1] or '', cursor or 0, isFromStart and 1 or 0, hasMore and 1 or 0 }
for _, field in ipairs(fields) do
  reply[#reply + 1] = field
  reply[#reply + 1] = redis.call('HGET', records, field) or ''
end
return reply
`;

/** Applies one instance's changes and returns what it has not seen, atomically and on Redis' clock. */
export const SCRIPT = STORAGE + RULES + EXCHANGE;
