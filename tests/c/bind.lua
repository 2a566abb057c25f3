-- luajit bind.lua HEADER LIBRARY: binds the shared library from its own header, and draws a scene with it.
local ffi = require("ffi")

---@type string, string
local header_path, library_path = arg[1], arg[2]

--- The FFI reads declarations, but has no preprocessor.
---@param path string
---@return string
local function declarations(path)
    local file = assert(io.open(path))
    ---@type string
    local text = file:read("*a")
    file:close()
    text = text:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\\\n", "")
    text = text:gsub("#define (LEGATO_[%u_]+) (%d+)", "enum { %1 = %2 };"):gsub("\n#[^\n]*", "")
    return text
end

local header = declarations(header_path)
ffi.cdef(header)
local legato = ffi.load(library_path)

local calls = 0
for name in header:gmatch("\n%l[^\n(]- (legato_[%l_]+)%(") do
    assert(legato[name] ~= nil)
    calls = calls + 1
end
assert(calls > 150, "the header was misread")

ffi.cdef("typedef struct { float position[3]; int32_t score; } Ship;")
---@type table<integer, any>
local fields = ffi.new("legato_field[2]")
fields[0] = legato.legato_make_field(ffi.offsetof("Ship", "position"), legato.LEGATO_FLOAT, 3, legato.LEGATO_LINEAR)
fields[1] = legato.legato_make_field(ffi.offsetof("Ship", "score"), legato.LEGATO_INT32, 1, legato.LEGATO_LINEAR)

local options = legato.legato_default_scene_options()
---@type any
local problem = ffi.new("legato_error")
assert(legato.legato_scene_create(options, problem) == nil)
assert(ffi.string(problem.message):find("state.size"))

options.state = legato.legato_make_layout(ffi.sizeof("Ship"), fields, 2)
local scene = ffi.gc(legato.legato_scene_create(options, problem), legato.legato_scene_destroy)
for step = 0, 1 do
    local ship = ffi.new("Ship", { { 8 * step, 0, 0 }, 100 * step })
    local stamp = ffi.new("legato_stamp", step * 100e6)
    assert(legato.legato_scene_push(scene, stamp, 42, ship, nil) == legato.LEGATO_ADDED)
end
legato.legato_scene_advance(scene, legato.legato_make_render_time(25e6))

local entities = legato.legato_scene_get_entities(scene)
assert(entities.count == 1 and entities.items[0].id == 42)
---@type any
local ship = ffi.cast("const Ship*", entities.items[0].state)
assert(ship.position[0] == 2 and ship.score == 25)
print(("bound %d calls, and drew the ship at x = %g"):format(calls, ship.position[0]))
