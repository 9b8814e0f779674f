-- wrk's own report rounds. With only this function, Lua costs a request nothing.
function done(summary)
  local e = summary.errors
  print(string.format("tally %d %d %d %d", summary.requests, summary.bytes, summary.duration,
    e.connect + e.read + e.write + e.status + e.timeout))
end
