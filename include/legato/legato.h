// legato for C, for any C++, and for any language that can call C. docs/c.md is the manual.
//
// Objects are opaque handles. Always start a struct of options from its default function. Change what you need, and
// create the handle:
//
//     legato_scene_options options = legato_default_scene_options();
//     options.state = LEGATO_LAYOUT(Player, player_fields);
//     legato_error error;
//     legato_scene* scene = legato_scene_create(&options, &error);
//     if (!scene) puts(error.message);
//
// - All times are 64-bit nanoseconds.
// - Options, layouts, states and inputs are copied, so nothing that you pass needs to outlive the call.
// - A pointer or an array that a call returns belongs to the handle. Unless its comment says otherwise, it is valid
//   until the next call that takes that handle without `const`.
// - Use a handle from one thread at a time. Different handles share nothing.
// - A handle must not be null, except in `destroy`. An `error` may always be null.
// - No struct ever changes its size. New members take the place of `reserved`, which must be zero.

#ifndef LEGATO_H
#define LEGATO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(modernize-*): this is C.

#ifdef __cplusplus
extern "C" {
#endif

/// @defgroup c_base C: version, time, errors and memory
/// @{

// As in version.h. They are repeated so that this header stands alone; the library does not build if they differ.
/// Rises when older programs may stop working.
#define LEGATO_VERSION_MAJOR 1
/// Rises with new features.
#define LEGATO_VERSION_MINOR 1
/// Rises with corrections.
#define LEGATO_VERSION_PATCH 0
/// Version 1.2.3 is 10203.
#define LEGATO_VERSION_NUMBER (LEGATO_VERSION_MAJOR * 10000 + LEGATO_VERSION_MINOR * 100 + LEGATO_VERSION_PATCH)

/// The `LEGATO_VERSION_NUMBER` of the library that is linked or loaded. It must not be less than the header's.
int32_t legato_get_version(void);

/// A length of time, in nanoseconds.
typedef int64_t legato_duration;
/// An instant on this machine, in nanoseconds, from any steady counter. Only differences matter.
typedef int64_t legato_local_time;
/// An instant on the timeline that is drawn, in nanoseconds: server time, song time or replay time.
typedef int64_t legato_game_time;
/// The game's own number for an entity.
typedef int64_t legato_id;

/// A millisecond, as a legato_duration.
#define LEGATO_MILLISECOND ((int64_t)1000000)
/// A second, as a legato_duration.
#define LEGATO_SECOND ((int64_t)1000000000)
/// Leaves out an option, a slot or an index, where its comment allows that.
#define LEGATO_UNSET (-1)

/// A rate as a fraction, such as {60, 1} or {60000, 1001}. Each number is from 1 to 1,000,000.
typedef struct legato_tick_rate {
    int32_t ticks;   ///< The number of ticks.
    int32_t seconds; ///< The number of seconds that they take.
} legato_tick_rate;

/// When a tick begins. Nothing drifts, however large the tick. A rate that is out of range gives 0.
legato_game_time legato_time_of_tick(legato_tick_rate rate, int64_t tick);

/// The last tick that has begun at `time`.
int64_t legato_tick_at(legato_tick_rate rate, legato_game_time time);

/// Widens a counter of 8, 16 or 32 `bits` to the value nearest to `newest`. Any other width gives `wire`.
int64_t legato_unwrap(uint32_t wire, int32_t bits, int64_t newest);

/// What became of something that was handed in. It was taken if the outcome is at most `LEGATO_REPLACED`.
typedef int32_t legato_outcome;
enum {
    LEGATO_ADDED,     ///< Taken, in order.
    LEGATO_INSERTED,  ///< Taken, though something newer had come first.
    LEGATO_REPLACED,  ///< Taken in place of an earlier one.
    LEGATO_DUPLICATE, ///< Refused: already known.
    LEGATO_STALE,     ///< Refused: too old to matter, or from an earlier epoch.
    LEGATO_PREMATURE, ///< Refused: further ahead than can be true.
    LEGATO_INVALID,   ///< Refused: it is null, holds a NaN or an infinity, or makes no sense.
    LEGATO_FULL       ///< Refused: a cap is reached, or there is no memory.
};

/// The name of an outcome, such as "stale".
const char* legato_outcome_to_string(legato_outcome outcome);

/// Why a call failed. After one that succeeded, the message is empty.
typedef struct legato_error {
    char message[256]; ///< Names the option or the field, and the cause.
} legato_error;

/// Where a handle takes its memory. All zeros means the C++ runtime's heap.
typedef struct legato_allocator {
    /// Returns a block of `size` bytes, or null if there is no memory. Any alignment will do.
    void* (*allocate)(size_t size, void* context);
    /// Frees a block. `size` is the size that it was allocated with.
    void (*deallocate)(void* block, size_t size, void* context);
    void* context; ///< Passed to both functions.
} legato_allocator;

/// @}
/// @defgroup c_layout C: describing a state
/// @{

/// The type of a field's numbers. Describe a fixed-point number, an enum or a bool as the integer of its size.
typedef int32_t legato_type;
enum {
    LEGATO_FLOAT = 1,
    LEGATO_DOUBLE,
    LEGATO_INT8,
    LEGATO_UINT8,
    LEGATO_INT16,
    LEGATO_UINT16,
    LEGATO_INT32,
    LEGATO_UINT32,
    LEGATO_INT64,
    LEGATO_UINT64
};

/// How a field gets from one snapshot to the next. Integers round to the nearest.
typedef int32_t legato_rule;
enum {
    LEGATO_STEP,             ///< The older value, as for a member that is not listed. It is checked for NaN.
    LEGATO_STEP_TO_NEWER,    ///< The newer value, from the first instant after the older snapshot.
    LEGATO_LINEAR,           ///< A straight line.
    LEGATO_ANGLE,            ///< The shortest way round, in radians or with a full turn of `period`.
    LEGATO_ANGLE_DEGREES,    ///< The same, in degrees. With a count of 3 it suits Euler angles.
    LEGATO_CYCLIC,           ///< A phase from 0 to `period` that runs forward through its end, as an animation's does.
    LEGATO_ROTATION,         ///< A unit quaternion: four floats or doubles, in the order x, y, z, w.
    LEGATO_ROTATION_WXYZ,    ///< The same, with w first.
    LEGATO_TELEPORT_COUNTER, ///< Integers. Nothing blends between two snapshots in which they differ.
    LEGATO_PARENT            ///< One integer: the id of the entity to which the pose is relative, or `no_parent`.
};

/// Flags of a field.
enum {
    /// Distance is measured on this field, for `snap_distance`, adaptive decay and statistics. At most one has it.
    LEGATO_MEASURED = 1,
    /// This is the position or the rotation that is relative to the parent. A rotation is a quaternion for a position
    /// of three numbers, and one `LEGATO_ANGLE` in radians for a position of two.
    LEGATO_RELATIVE = 2,
    /// `LEGATO_READ_BRIDGE` does not guess this field. It holds past the newest snapshot, as health should.
    LEGATO_UNGUESSED = 4
};

/// One member of the game's struct. Leave zero what does not apply.
typedef struct legato_field {
    size_t offset;    ///< From `offsetof`.
    legato_type type; ///< Of each number.
    uint32_t count;   ///< Numbers in a row, such as 3 for a vector. 0 means 1, or 4 for a quaternion.
    legato_rule rule; ///< How it blends.
    uint32_t flags;   ///< Any of `LEGATO_MEASURED`, `LEGATO_RELATIVE` and `LEGATO_UNGUESSED`.
    /// Not zero if the field has a velocity. That has `count` numbers, or for a quaternion a world axis of three, in
    /// radians per second. For an acceleration, list the velocity too, as a `LEGATO_LINEAR` field with a velocity.
    legato_type velocity_type;
    size_t velocity_offset;   ///< From `offsetof`.
    double velocity_scale;    ///< Turns the velocity into the field's units per second. 0 means 1.
    double period;            ///< For `LEGATO_ANGLE` and `LEGATO_CYCLIC`. 0 means 2 pi and 1.
    double teleport_distance; ///< Above 0, nothing blends between snapshots in which the field is further apart.
    legato_id no_parent;      ///< For `LEGATO_PARENT`: the value that means "in the world".
    uint64_t reserved[4];     ///< Zero, for later versions.
} legato_field;

/// A struct of the game's. It is copied as bytes, so what it points to is not.
typedef struct legato_layout {
    size_t size;                ///< From `sizeof`. Up to 1 MiB.
    const legato_field* fields; ///< In any order. They must not overlap.
    size_t field_count;         ///< Up to 1,024.
    bool hermite; ///< Fields with a velocity follow cubic curves: far closer on smooth paths, but they overshoot.
    uint64_t reserved[4]; ///< Zero, for later versions.
} legato_layout;

/// The layout of a struct of `size` bytes. Members that have no field take the older snapshot's value.
legato_layout legato_make_layout(size_t size, const legato_field* fields, size_t field_count);

/// The same, from a type and an array.
#define LEGATO_LAYOUT(type, fields) legato_make_layout(sizeof(type), fields, sizeof(fields) / sizeof((fields)[0]))

/// A field with no velocity, for languages that have no designated initializers.
legato_field legato_make_field(size_t offset, legato_type type, uint32_t count, legato_rule rule);

/// @}
/// @defgroup c_smoothing C: smoothing
/// @{

/// How an error fades.
typedef int32_t legato_fade;
enum {
    LEGATO_FADE_NONE,    ///< Every jump is shown at once.
    LEGATO_FADE_EASE,    ///< It is gone after `duration`, along `curve`.
    LEGATO_FADE_DECAY,   ///< It keeps the share `keep` in every 1/60 s.
    LEGATO_FADE_ADAPTIVE ///< It keeps less while it is large. This needs a `LEGATO_MEASURED` field.
};

/// The curve of an ease.
typedef int32_t legato_easing;
enum {
    LEGATO_EASE_LINEAR,
    LEGATO_EASE_SMOOTHSTEP,
    LEGATO_EASE_IN_QUAD,
    LEGATO_EASE_IN_CUBIC,
    LEGATO_EASE_OUT_CUBIC,
    LEGATO_EASE_IN_OUT_QUAD
};

/// How a jump is hidden.
typedef struct legato_smoothing {
    legato_fade fade;         ///< Each kind of fade reads only its own members below, and `snap_distance`.
    legato_easing curve;      ///< For `LEGATO_FADE_EASE`.
    legato_duration duration; ///< Up to an hour. Longer is softer, but shows the wrong place for longer.
    double keep;              ///< For `LEGATO_FADE_DECAY`: from 0.85 to 0.95 looks right. Smaller is faster.
    double keep_small;        ///< For `LEGATO_FADE_ADAPTIVE`: the share that a small error keeps, from 0 to 1.
    double keep_large;        ///< The same for a large one.
    double small_at;          ///< Errors up to this size are small.
    double large_at;          ///< Errors from this size on are large.
    /// Above 0, a jump that is longer than this is shown at once. That needs a `LEGATO_MEASURED` field.
    double snap_distance;
    uint64_t reserved[4]; ///< Zero, for later versions.
} legato_smoothing;

/// A linear ease over 100 ms.
legato_smoothing legato_default_smoothing(void);

/// Turns a jump of a state into a short glide on screen. It draws the state plus an offset that fades.
typedef struct legato_error_smoother legato_error_smoother;

/// Settings of a legato_error_smoother.
typedef struct legato_error_smoother_options {
    legato_allocator allocator; ///< Where its memory comes from.
    legato_layout state;        ///< The game's struct.
    legato_smoothing smoothing; ///< How a jump is hidden.
    uint64_t internal;          ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];       ///< Zero, for later versions.
} legato_error_smoother_options;

/// Returns the default options.
legato_error_smoother_options legato_default_error_smoother_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_error_smoother* legato_error_smoother_create(const legato_error_smoother_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_error_smoother_destroy(legato_error_smoother* smoother);

/// The state jumped from `before` to `after`, which describe the same instant. What is drawn does not move.
legato_outcome legato_error_smoother_correct(legato_error_smoother* smoother, const void* before, const void* after);

/// Once a frame, with the frame's length.
void legato_error_smoother_advance(legato_error_smoother* smoother, legato_duration elapsed);

/// Writes what to draw for the state `logical`. The two may be the same struct.
void legato_error_smoother_sample(const legato_error_smoother* smoother, const void* logical, void* drawn);

/// Whether some of an offset is left.
bool legato_error_smoother_is_easing(const legato_error_smoother* smoother);

/// Ends the ease and takes new settings. Bad ones change nothing.
bool legato_error_smoother_set_smoothing(legato_error_smoother* smoother, const legato_smoothing* smoothing,
                                         legato_error* error);

/// Ends the ease at once, as for a teleport.
void legato_error_smoother_reset(legato_error_smoother* smoother);

/// @}
/// @defgroup c_clock C: the render clock
/// @{

/// The time of a snapshot, and the timeline that it lies on. With a clock of your own, give only the time.
typedef struct legato_stamp {
    legato_game_time time; ///< On the server's clock.
    uint32_t epoch;        ///< Rises when server time restarts. A scene that gets a higher epoch clears itself.
    uint32_t clock;        ///< Identifies the render clock. A stamp from another clock also clears a scene.
} legato_stamp;

/// The time to draw in one frame. Pass it on as it is.
typedef struct legato_render_time {
    legato_game_time time; ///< The instant to draw.
    uint32_t epoch;        ///< As in a stamp.
    bool known;            ///< False until the clock has had a snapshot.
    bool jumped;           ///< Time did not flow here from the last frame. Cut trails and blurs.
    uint64_t internal[14]; ///< What else the clock tells a scene.
} legato_render_time;

/// A render time from a clock of your own.
legato_render_time legato_make_render_time(legato_game_time time);

/// How well a scene that bridges has been guessing. The clock chooses its delay by it.
typedef struct legato_foresight {
    legato_duration horizon; ///< How far past the newest snapshot a guess stops being worth anything.
    legato_duration reach;   ///< How far the scene goes on guessing.
    double weight;           ///< How many moving entities were measured.
    uint64_t reserved[4];    ///< Zero, for later versions.
} legato_foresight;

/// The foresight of two scenes that share one clock.
legato_foresight legato_add_foresight(legato_foresight a, legato_foresight b);

/// Turns the arrivals of snapshots into the time to draw. It needs no ping and no send rate.
typedef struct legato_render_clock legato_render_clock;

/// Settings of a legato_render_clock.
typedef struct legato_render_clock_options {
    legato_allocator allocator; ///< Where its memory comes from.
    /// The one knob: how much delay is worth paying to avoid stalls on 1% of frames. 4 ms suits a duel, and 50 ms a
    /// spectator.
    legato_duration smoothness;
    legato_duration min_delay;     ///< The least interpolation delay to aim for.
    legato_duration max_delay;     ///< The greatest. `LEGATO_UNSET` means one send interval plus 400 ms.
    legato_duration fixed_delay;   ///< Exactly this delay, in place of the three above. Or `LEGATO_UNSET`.
    legato_duration extrapolation; ///< How far the clock may run past the newest snapshot, up to 5 s.
    uint64_t internal;             ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];          ///< Zero, for later versions.
} legato_render_clock_options;

/// Figures for a net graph. Delays leave out the one-way latency, which no client can see.
typedef struct legato_render_clock_stats {
    legato_duration delay;         ///< Of the last frame.
    legato_duration target_delay;  ///< What the clock is steering for.
    legato_duration buffered;      ///< The newest stamp minus the last render time.
    legato_duration jitter;        ///< Recent mean deviation of the time that snapshots take to arrive.
    legato_duration send_interval; ///< The usual gap between stamps.
    double loss;                   ///< Recent share of snapshots that never came.
    double speed;                  ///< Of the last frame: render time over local time.
    double server_speed;           ///< Server seconds in a local second, as told or as measured.
    bool stalled;                  ///< The last frame ran out of snapshots.
    uint64_t snapshots;            ///< Stamps that were taken.
    uint64_t refused;              ///< Stamps that could not be true.
    uint64_t stalls;               ///< Runs of stalled frames.
    uint64_t jumps;                ///< Frames that had `jumped` set.
    uint64_t restarts;             ///< Times that server time began anew.
    uint64_t reserved[8];          ///< Zero, for later versions.
} legato_render_clock_stats;

/// Returns the default options.
legato_render_clock_options legato_default_render_clock_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_render_clock* legato_render_clock_create(const legato_render_clock_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_render_clock_destroy(legato_render_clock* clock);

/// A snapshot stamped `time` arrived at `now`. Writes the stamp to push its contents with. False for a time that
/// cannot be true: drop that packet.
bool legato_render_clock_observe(legato_render_clock* clock, legato_local_time now, legato_game_time time,
                                 legato_stamp* stamp);

/// Once a frame: the time to draw. `foresight` is that of a scene that bridges, or null.
legato_render_time legato_render_clock_advance(legato_render_clock* clock, legato_local_time now,
                                               const legato_foresight* foresight);

/// From `now` on, the server runs at `speed` times real time: 0 for a pause, or from 0.001 to 16.
legato_outcome legato_render_clock_set_server_speed(legato_render_clock* clock, legato_local_time now, double speed);

/// Keeps what the clock has learnt, and its allocator. Bad options change nothing.
bool legato_render_clock_set_options(legato_render_clock* clock, const legato_render_clock_options* options,
                                     legato_error* error);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_render_clock_stats legato_render_clock_get_stats(const legato_render_clock* clock);

/// Begins a new epoch, for a new match or connection. Scenes follow by themselves.
void legato_render_clock_reset(legato_render_clock* clock);

/// @}
/// @defgroup c_scene C: a scene of remote entities
/// @{

/// What is drawn when render time is past an entity's newest snapshot.
typedef int32_t legato_read_mode;
enum {
    LEGATO_READ_HOLD,        ///< The entity stands still.
    LEGATO_READ_EXTRAPOLATE, ///< Goes on along the velocity, up to `max_extrapolation`.
    LEGATO_READ_NEWEST,      ///< Ignores the time, and draws the newest snapshot. For debugging.
    LEGATO_READ_BRIDGE       ///< Guesses from how the entity has moved, and glides back when that was wrong.
};

/// How a drawn state was made.
typedef uint8_t legato_source;
enum {
    LEGATO_SOURCE_NONE,         ///< There is nothing to draw.
    LEGATO_SOURCE_INTERPOLATED, ///< From the snapshots around the time. All is well.
    LEGATO_SOURCE_EXTRAPOLATED, ///< Past the newest snapshot, and moving.
    LEGATO_SOURCE_HELD,         ///< Past the newest snapshot, and standing still.
    LEGATO_SOURCE_CLAMPED,      ///< Before the oldest snapshot: the capacity is too small for the delay.
    LEGATO_SOURCE_NEWEST        ///< The newest snapshot as it is.
};

/// The name of a source, such as "held".
const char* legato_source_to_string(legato_source source);

/// What it means that an entity is missing from a snapshot.
typedef int32_t legato_absent;
enum {
    LEGATO_ABSENT_NOT_SENT, ///< Nothing is known. It blends across the gap.
    LEGATO_ABSENT_GONE,     ///< It has died, or left the area of interest.
    LEGATO_ABSENT_UNCHANGED ///< It is as it was in the baseline, as with delta compression.
};

/// What a push says about a snapshot, beside its state. A null pointer means all zeros.
typedef struct legato_marks {
    bool teleport;          ///< Nothing blends into this snapshot. If the packet is lost, so is the mark.
    uint8_t teleport_count; ///< Nothing blends between two snapshots whose counts differ. It may wrap.
    bool at_rest;           ///< The entity stood still here, whatever its velocity says.
    uint8_t reserved[5];    ///< Zero, for later versions.
} legato_marks;

/// An array of the game's, as in a decoded packet, in which each item holds an id and a state.
typedef struct legato_items {
    const void* first;    ///< The array.
    size_t count;         ///< How many items.
    size_t stride;        ///< The size of one.
    size_t id_offset;     ///< Where its id lies.
    legato_type id_type;  ///< Any type of integer.
    size_t state_offset;  ///< Where its state begins. That may be 0, with the id inside the state.
    uint64_t reserved[2]; ///< Zero, for later versions.
} legato_items;

/// An entity and its state.
typedef struct legato_entity {
    legato_id id;      ///< The game's number for it.
    const void* state; ///< The game's struct.
} legato_entity;

/// Entities, in no set order.
typedef struct legato_entities {
    const legato_entity* items; ///< The array.
    size_t count;               ///< The number of items.
} legato_entities;

/// An entity as it is drawn. A rider's pose is in the world.
typedef struct legato_drawn {
    const void* state;        ///< The game's struct.
    legato_game_time time;    ///< The instant that it shows.
    legato_game_time from;    ///< The stamp of the older snapshot that was blended.
    legato_game_time to;      ///< That of the newer. It is the same if only one was used.
    legato_game_time spawned; ///< When this life began. It tells apart the lives of a reused id.
    legato_source source;     ///< How it was made.
    bool orphaned;            ///< Its parent is missing, or its chain of parents is a cycle or too long.
    bool at_rest;             ///< The entity stood still in one of the two snapshots.
    uint64_t reserved[2];     ///< Zero, for later versions.
} legato_drawn;

/// A state as it was pushed.
typedef struct legato_snapshot {
    legato_game_time time; ///< Its stamp.
    const void* state;     ///< The game's struct.
    legato_marks marks;    ///< As they were pushed.
} legato_snapshot;

/// The two snapshots that an entity was drawn from. They are the same if only one was used.
typedef struct legato_snapshot_pair {
    legato_snapshot from; ///< The older.
    legato_snapshot to;   ///< The newer.
    double t;             ///< Where the drawn time lies: 0 at `from`, and 1 at `to`.
} legato_snapshot_pair;

/// An entity came on screen, or left it.
typedef struct legato_change {
    legato_id id;             ///< The game's number for it.
    const void* state;        ///< Its first state for a spawn, and its last for a despawn.
    legato_game_time time;    ///< When it happened.
    legato_game_time spawned; ///< When the life began.
    bool despawn;             ///< True for a despawn, and false for a spawn.
    bool withdrawn;           ///< A replay showed that it was never there. Remove it quietly.
    uint64_t reserved[2];     ///< Zero, for later versions.
} legato_change;

/// Changes. Those of one id are in order.
typedef struct legato_changes {
    const legato_change* items; ///< The array.
    size_t count;               ///< The number of items.
} legato_changes;

/// Something that happened at an instant, such as a shot or a sound.
typedef struct legato_timed_event {
    uint64_t id;           ///< The game's number for it.
    const void* data;      ///< `event_size` bytes.
    legato_game_time time; ///< When it happened.
    legato_id owner;       ///< If `has_owner`: the entity whose delay it shares.
    bool has_owner;        ///< It was pushed with an owner.
    bool late;             ///< Its time had been drawn already when it arrived.
    bool undone;           ///< A recording was played backward across it.
    uint64_t reserved[2];  ///< Zero, for later versions.
} legato_timed_event;

/// Events, in the order in which time passes them.
typedef struct legato_timed_events {
    const legato_timed_event* items; ///< The array.
    size_t count;                    ///< The number of items.
} legato_timed_events;

/// A whole remote world on one timeline. Push what packets say, in any order, advance once a frame, and draw.
typedef struct legato_scene legato_scene;

/// Delay groups are numbered from 0 to one less than this.
#define LEGATO_MAX_DELAY_GROUPS 8

/// Settings of a legato_scene.
typedef struct legato_scene_options {
    legato_allocator allocator;        ///< Where its memory comes from.
    legato_layout state;               ///< The game's struct.
    size_t event_size;                 ///< The size of the game's struct for an event. 0 for a scene with no events.
    size_t max_entities;               ///< The most ids that it can know at once.
    size_t capacity;                   ///< Snapshots kept for each entity, at least 2.
    size_t max_events;                 ///< The most events that can wait for their time.
    legato_read_mode mode;             ///< What to draw past an entity's newest snapshot.
    legato_duration max_extrapolation; ///< For `LEGATO_READ_EXTRAPOLATE`.
    legato_duration max_guess;         ///< For `LEGATO_READ_BRIDGE`. It stops sooner where guesses are poor.
    legato_smoothing smoothing;        ///< For when late data moves what was drawn. By default `LEGATO_FADE_NONE`.
    /// How far each group is drawn behind the clock. `LEGATO_UNSET` learns it from how often the group is sent.
    legato_duration group_delays[LEGATO_MAX_DELAY_GROUPS];
    legato_duration max_group_delay;                          ///< The most that a learned delay can be.
    legato_duration group_max_guess[LEGATO_MAX_DELAY_GROUPS]; ///< In place of `max_guess`, unless `LEGATO_UNSET`.
    uint64_t internal;                                        ///< Set by the default function. Leave it as it is.
    uint64_t reserved[16];                                    ///< Zero, for later versions.
} legato_scene_options;

/// Figures for a net graph.
typedef struct legato_scene_stats {
    size_t entities;                                       ///< Drawn in the last frame. The next four are among them.
    size_t extrapolated;                                   ///< Past their newest snapshot, and moving.
    size_t held;                                           ///< Standing still, since no newer snapshot has come.
    size_t clamped;                                        ///< Drawn at their oldest snapshot: raise `capacity`.
    size_t orphaned;                                       ///< Riders that could not be placed.
    size_t waiting_events;                                 ///< Arrived, and not yet due.
    legato_duration group_delays[LEGATO_MAX_DELAY_GROUPS]; ///< How far each group was behind the clock.
    uint64_t reordered;                                    ///< Pushes that were taken after something newer.
    uint64_t repeated;                                     ///< Pushes that came again.
    uint64_t stale;                                        ///< Refused as too old.
    uint64_t premature;                                    ///< Refused as too far ahead.
    uint64_t invalid;                                      ///< Refused for a NaN or an impossible value.
    uint64_t full;                                         ///< Refused at a cap.
    uint64_t late_events;                                  ///< Events that came out flagged as late.
    uint64_t unknown_baselines;                            ///< While this rises, ask the server for a full snapshot.
    uint64_t reserved[8];                                  ///< Zero, for later versions.
} legato_scene_stats;

/// Returns the default options.
legato_scene_options legato_default_scene_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_scene* legato_scene_create(const legato_scene_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_scene_destroy(legato_scene* scene);

/// An entity's state in a snapshot. The first one spawns it, as does the first after a despawn.
legato_outcome legato_scene_push(legato_scene* scene, legato_stamp stamp, legato_id id, const void* state,
                                 const legato_marks* marks);

/// Pushes each item, and is faster than one call for each. It returns the worst of the outcomes.
legato_outcome legato_scene_push_all(legato_scene* scene, legato_stamp stamp, const legato_items* items);

/// The entity is drawn until its time reaches `stamp`.
legato_outcome legato_scene_despawn(legato_scene* scene, legato_stamp stamp, legato_id id);

/// Says what it means that an entity was not pushed with this stamp. Only `LEGATO_ABSENT_UNCHANGED` reads `baseline`.
legato_outcome legato_scene_end_snapshot(legato_scene* scene, legato_stamp stamp, legato_absent absent,
                                         legato_game_time baseline);

/// An event comes out once for each `id`, however often it is pushed. `owner` may be null.
legato_outcome legato_scene_push_event(legato_scene* scene, legato_stamp stamp, uint64_t id, const void* data,
                                       const legato_id* owner);

/// Puts a known id in a delay group. All start in group 0.
legato_outcome legato_scene_set_group(legato_scene* scene, legato_id id, uint32_t group);

/// Changes the smoothing of a scene that was made with some. Bad settings change nothing.
bool legato_scene_set_smoothing(legato_scene* scene, const legato_smoothing* smoothing, legato_error* error);

/// Call it once a frame, with the render clock's result.
void legato_scene_advance(legato_scene* scene, const legato_render_time* time);

/// Returns the entities that are on screen.
legato_entities legato_scene_get_entities(const legato_scene* scene);

/// The spawns and despawns of the last frame. Valid until the next `advance` or `reset`.
legato_changes legato_scene_get_changes(const legato_scene* scene);

/// The events that fell due in the last frame. Valid until the next `advance` or `reset`.
legato_timed_events legato_scene_get_events(const legato_scene* scene);

/// Writes how one entity is drawn. False if it is not on screen.
bool legato_scene_find(const legato_scene* scene, legato_id id, legato_drawn* drawn);

/// Reads an entity at another time. False if it was not there. The state is valid until the next such call.
bool legato_scene_sample(const legato_scene* scene, legato_id id, legato_game_time time, legato_drawn* drawn);

/// Writes the two snapshots that an entity was drawn from, for what the game blends itself. False if it is not on
/// screen. Their states are valid until the next such call.
bool legato_scene_get_snapshots(const legato_scene* scene, legato_id id, legato_snapshot_pair* pair);

/// How well the scene has been guessing. Pass it to `legato_render_clock_advance`.
legato_foresight legato_scene_get_foresight(const legato_scene* scene);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_scene_stats legato_scene_get_stats(const legato_scene* scene);

/// Forgets everything, and reports no despawns.
void legato_scene_reset(legato_scene* scene);

/// @}
/// @defgroup c_recording C: recordings
/// @{

/// The history of a world, for a kill cam or a replay. It is written as a scene is, and read at any time in any order.
/// It allocates while it grows. What a read returns is valid until the next read of its kind, or the next write.
typedef struct legato_recording legato_recording;

/// Settings of a legato_recording.
typedef struct legato_recording_options {
    legato_allocator allocator;        ///< Where its memory comes from.
    legato_layout state;               ///< The game's struct.
    size_t event_size;                 ///< 0 for a recording with no events.
    legato_duration keep;              ///< Counted back from the newest snapshot. `LEGATO_UNSET` keeps everything.
    size_t max_entities;               ///< Different ids in what is kept.
    size_t max_snapshots;              ///< Over all entities.
    size_t max_events;                 ///< In what is kept.
    legato_duration max_extrapolation; ///< As the scene has it, if that extrapolates. Zero holds.
    bool place_orphans;                ///< An orphan keeps its last pose in the world, as in a scene.
    uint64_t internal;                 ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];              ///< Zero, for later versions.
} legato_recording_options;

/// Figures of a legato_recording.
typedef struct legato_recording_stats {
    size_t entities;        ///< Ids that are stored.
    size_t snapshots;       ///< Stored, over all entities.
    size_t events;          ///< Stored.
    legato_game_time start; ///< The first time that it covers, or 0 while it is empty.
    legato_game_time end;   ///< The last.
    uint64_t stale;         ///< Refused as too old.
    uint64_t premature;     ///< Refused as too far ahead.
    uint64_t invalid;       ///< Refused for a NaN or an impossible value.
    uint64_t full;          ///< Refused at a cap.
    uint64_t reserved[8];   ///< Zero, for later versions.
} legato_recording_stats;

/// Takes the contents of a recording. Its functions mean what a recording's do, and any may be null.
typedef struct legato_sink {
    /// As `legato_recording_push`. Keep the marks whole.
    void (*push)(legato_stamp stamp, legato_id id, const void* state, const legato_marks* marks, void* context);
    /// As `legato_recording_despawn`.
    void (*despawn)(legato_stamp stamp, legato_id id, void* context);
    /// As `legato_recording_end_snapshot`.
    void (*end_snapshot)(legato_stamp stamp, legato_absent absent, legato_game_time baseline, void* context);
    /// As `legato_recording_push_event`.
    void (*push_event)(legato_stamp stamp, uint64_t id, const void* data, const legato_id* owner, void* context);
    void* context;        ///< Passed to the functions above.
    uint64_t reserved[4]; ///< Zero, for later versions.
} legato_sink;

/// Returns the default options.
legato_recording_options legato_default_recording_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_recording* legato_recording_create(const legato_recording_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_recording_destroy(legato_recording* recording);

/// As `legato_scene_push`.
legato_outcome legato_recording_push(legato_recording* recording, legato_stamp stamp, legato_id id, const void* state,
                                     const legato_marks* marks);

/// As `legato_scene_push_all`.
legato_outcome legato_recording_push_all(legato_recording* recording, legato_stamp stamp, const legato_items* items);

/// As `legato_scene_despawn`.
legato_outcome legato_recording_despawn(legato_recording* recording, legato_stamp stamp, legato_id id);

/// As `legato_scene_end_snapshot`.
legato_outcome legato_recording_end_snapshot(legato_recording* recording, legato_stamp stamp, legato_absent absent,
                                             legato_game_time baseline);

/// As `legato_scene_push_event`.
legato_outcome legato_recording_push_event(legato_recording* recording, legato_stamp stamp, uint64_t id,
                                           const void* data, const legato_id* owner);

/// Reads one entity. False if it was not alive at `time`.
bool legato_recording_sample(const legato_recording* recording, legato_id id, legato_game_time time,
                             legato_drawn* drawn);

/// Returns the entities that were alive at `time`.
legato_entities legato_recording_get_entities(const legato_recording* recording, legato_game_time time);

/// The spawns and despawns on the way from one time to another, forward or back.
legato_changes legato_recording_get_changes(const legato_recording* recording, legato_game_time from,
                                            legato_game_time to);

/// The events on the way from one time to another, forward or back.
legato_timed_events legato_recording_get_events(const legato_recording* recording, legato_game_time from,
                                                legato_game_time to);

/// Tells `sink` all that is stored: to save it to a file, or to take a clip.
void legato_recording_copy_to(const legato_recording* recording, const legato_sink* sink);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_recording_stats legato_recording_get_stats(const legato_recording* recording);

/// Forgets everything, and keeps its memory for the next recording.
void legato_recording_reset(legato_recording* recording);

/// @}
/// @defgroup c_predict C: fixed steps and prediction
/// @{

/// The ticks that one frame must run, and where to draw afterwards.
typedef struct legato_pace {
    int64_t first_tick;      ///< The others follow it one by one.
    int64_t tick_count;      ///< It may be 0.
    double alpha;            ///< From 0 at the tick before the last, up to 1 at the last.
    legato_duration elapsed; ///< The frame's real length.
    legato_game_time time;   ///< Where the simulation is on the ticks' timeline.
    bool known;              ///< False until a tick pacer has had a report.
    bool jumped;             ///< These ticks do not follow on from the last ones.
    uint64_t reserved[4];    ///< Zero, for later versions.
} legato_pace;

/// Turns uneven frames into equal ticks. It counts in integers, so no rounding builds up.
typedef struct legato_fixed_step legato_fixed_step;

/// Settings of a legato_fixed_step.
typedef struct legato_fixed_step_options {
    legato_allocator allocator;       ///< Where its memory comes from.
    legato_tick_rate rate;            ///< The tick rate.
    legato_duration max_frame;        ///< A frame counts for this long at most. Above zero, up to an hour.
    legato_duration jitter_tolerance; ///< A tick may run this much early or late, to keep ticks even. 2 ms suits most.
    uint64_t internal;                ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];             ///< Zero, for later versions.
} legato_fixed_step_options;

/// Figures of a legato_fixed_step.
typedef struct legato_fixed_step_stats {
    uint64_t ticks;          ///< Ticks that were run.
    uint64_t stalls;         ///< Frames that were over `max_frame`.
    legato_duration dropped; ///< The time that those frames lost.
    uint64_t reserved[8];    ///< Zero, for later versions.
} legato_fixed_step_stats;

/// Returns the default options.
legato_fixed_step_options legato_default_fixed_step_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_fixed_step* legato_fixed_step_create(const legato_fixed_step_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_fixed_step_destroy(legato_fixed_step* step);

/// Once a frame, with the frame's length. The first tick ever is 1.
legato_pace legato_fixed_step_advance(legato_fixed_step* step, legato_duration elapsed);

/// Runs this many times as fast as real time, from 0 to 100.
legato_outcome legato_fixed_step_set_speed(legato_fixed_step* step, double speed);

/// Renumbers the ticks, so that the last one was `tick`.
void legato_fixed_step_jump_to(legato_fixed_step* step, int64_t tick);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_fixed_step_stats legato_fixed_step_get_stats(const legato_fixed_step* step);

/// Starts afresh, with the same options.
void legato_fixed_step_reset(legato_fixed_step* step);

/// What a state from the server did to a prediction.
typedef struct legato_correction {
    legato_outcome outcome; ///< Whether the state was taken.
    int32_t replayed;       ///< Steps that were run again.
    double distance;        ///< How far the present state moved, on the `LEGATO_MEASURED` field.
    bool moved;             ///< The present state changed, in a field that blends.
    uint64_t reserved[2];   ///< Zero, for later versions.
} legato_correction;

/// Counters of either kind of predictor.
typedef struct legato_prediction_stats {
    uint64_t accepted;     ///< States from the server that were taken.
    uint64_t refused;      ///< Those that were not.
    uint64_t replayed;     ///< Steps that were run again for them.
    uint64_t corrections;  ///< Those that moved the present state.
    uint64_t overflows;    ///< Inputs forgotten while still needed. If this rises, so should `capacity`.
    double last_distance;  ///< Of the latest correction.
    double max_distance;   ///< Of the longest.
    double total_distance; ///< Of all of them.
    uint64_t reserved[8];  ///< Zero, for later versions.
} legato_prediction_stats;

/// Inputs for the ticks from `first_tick` on, as an array of the game's struct.
typedef struct legato_inputs {
    int64_t first_tick; ///< That of the first item.
    const void* items;  ///< The array.
    size_t count;       ///< The number of items.
} legato_inputs;

/// The local player, for a server that takes one input per tick. Inputs act at once. When the server's state for a
/// past tick differs, the later inputs are replayed on it, and what is drawn glides to the result.
typedef struct legato_predictor legato_predictor;

/// Settings of a legato_predictor.
typedef struct legato_predictor_options {
    legato_allocator allocator; ///< Where its memory comes from.
    legato_layout state;        ///< The game's struct.
    size_t input_size;          ///< The size of the game's struct for an input.
    /// The game's movement for one tick. With `replay`, its sounds may have been played already.
    void (*move)(void* state, const void* input, int64_t tick, bool replay, void* context);
    /// Whether a prediction is close enough, for a state that is sent quantised. Null compares the bytes.
    bool (*agrees)(const void* predicted, const void* truth, void* context);
    void* context;   ///< Passed to the functions above.
    size_t capacity; ///< Unacknowledged inputs kept, from 1 to 65,536: the tick rate times the worst round trip.
    legato_smoothing smoothing; ///< How a correction is hidden.
    uint64_t internal;          ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];       ///< Zero, for later versions.
} legato_predictor_options;

/// Returns the default options.
legato_predictor_options legato_default_predictor_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_predictor* legato_predictor_create(const legato_predictor_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_predictor_destroy(legato_predictor* predictor);

/// Runs one tick. Until the first `reconcile` or `teleport`, the state starts from all zeros.
legato_outcome legato_predictor_predict(legato_predictor* predictor, int64_t tick, const void* input);

/// The server had `truth` after it simulated `tick`.
legato_correction legato_predictor_reconcile(legato_predictor* predictor, int64_t tick, const void* truth);

/// Once a frame, after its ticks, with the `elapsed` and `alpha` of its pace.
void legato_predictor_advance(legato_predictor* predictor, legato_duration elapsed, double alpha);

/// What to draw: between the last two ticks, plus what is left of the corrections.
const void* legato_predictor_get_drawn(const legato_predictor* predictor);

/// The prediction for the newest tick. Game logic reads this one.
const void* legato_predictor_get_state(const legato_predictor* predictor);

/// The newest `limit` of the inputs that the server has not acknowledged. Put them in every packet.
legato_inputs legato_predictor_get_pending(const legato_predictor* predictor, size_t limit);

/// Writes the newest tick that the server has acknowledged. False if there is none yet.
bool legato_predictor_get_acknowledged(const legato_predictor* predictor, int64_t* tick);

/// Says that something which `move` reads has changed. The next state from the server is replayed even if it agrees.
void legato_predictor_note_change(legato_predictor* predictor);

/// While inactive, as when dead or stunned, the state follows the server alone.
void legato_predictor_set_active(legato_predictor* predictor, bool active);

/// Moves at once, and drops the pending inputs.
legato_outcome legato_predictor_teleport(legato_predictor* predictor, const void* state);

/// Ends every ease and takes new settings. Bad ones change nothing.
bool legato_predictor_set_smoothing(legato_predictor* predictor, const legato_smoothing* smoothing,
                                    legato_error* error);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_prediction_stats legato_predictor_get_stats(const legato_predictor* predictor);

/// Starts afresh, with the same options.
void legato_predictor_reset(legato_predictor* predictor);

/// Draws an entity in the present, for a server that applies an input until the next one comes. Each state from the
/// server is brought up to date with the inputs that were held since its stamp.
typedef struct legato_held_input_predictor legato_held_input_predictor;

/// Settings of a legato_held_input_predictor.
typedef struct legato_held_input_predictor_options {
    legato_allocator allocator; ///< Where its memory comes from.
    legato_layout state;        ///< The game's struct.
    size_t input_size;          ///< The size of the game's struct for an input.
    /// The game's movement for a step of `length` that ends at `time`.
    void (*move)(void* state, const void* input, legato_duration length, legato_game_time time, bool replay,
                 void* context);
    void* context;              ///< Passed to the functions above.
    double blend;               ///< The share of the error that one state removes, from 0 to 1.
    legato_duration max_step;   ///< The longest step that `move` can take, at least 1 ms.
    legato_duration max_age;    ///< The most time that one call simulates, up to a minute.
    size_t capacity;            ///< Changes of input kept, from 1 to 65,536.
    legato_smoothing smoothing; ///< How a correction is hidden.
    uint64_t internal;          ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];       ///< Zero, for later versions.
} legato_held_input_predictor_options;

/// Returns the default options.
legato_held_input_predictor_options legato_default_held_input_predictor_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_held_input_predictor* legato_held_input_predictor_create(const legato_held_input_predictor_options* options,
                                                                legato_error* error);

/// Frees the handle and all its memory.
void legato_held_input_predictor_destroy(legato_held_input_predictor* predictor);

/// The input from now on. Until the first call it is all zeros.
void legato_held_input_predictor_hold(legato_held_input_predictor* predictor, const void* input);

/// Once a frame: runs up to `time`, which is on the timeline of the stamps.
void legato_held_input_predictor_advance(legato_held_input_predictor* predictor, const legato_render_time* time);

/// The server had `truth` at `stamp`. `input` is null, or for another player's entity the input held since then.
legato_correction legato_held_input_predictor_reconcile(legato_held_input_predictor* predictor, legato_stamp stamp,
                                                        const void* truth, const void* input);

/// What to draw: the state, plus what is left of the corrections.
const void* legato_held_input_predictor_get_drawn(const legato_held_input_predictor* predictor);

/// The prediction. Game logic reads this one.
const void* legato_held_input_predictor_get_state(const legato_held_input_predictor* predictor);

/// While inactive, the state follows the server alone.
void legato_held_input_predictor_set_active(legato_held_input_predictor* predictor, bool active);

/// Moves at once.
legato_outcome legato_held_input_predictor_teleport(legato_held_input_predictor* predictor, const void* state);

/// Ends every ease and takes new settings. Bad ones change nothing.
bool legato_held_input_predictor_set_smoothing(legato_held_input_predictor* predictor,
                                               const legato_smoothing* smoothing, legato_error* error);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_prediction_stats legato_held_input_predictor_get_stats(const legato_held_input_predictor* predictor);

/// Starts afresh, with the same options.
void legato_held_input_predictor_reset(legato_held_input_predictor* predictor);

/// @}
/// @defgroup c_sync C: client and server in step
/// @{

/// Estimates the server's present time from probes.
typedef struct legato_clock_sync legato_clock_sync;

/// Settings of a legato_clock_sync.
typedef struct legato_clock_sync_options {
    legato_allocator allocator; ///< Where its memory comes from.
    double max_drift;           ///< The greatest drift to believe, in seconds per second, from 0 to 0.1.
    uint64_t internal;          ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];       ///< Zero, for later versions.
} legato_clock_sync_options;

/// Figures of a legato_clock_sync.
typedef struct legato_clock_sync_stats {
    legato_duration offset;         ///< Server time minus local time, at the last probe.
    legato_duration round_trip;     ///< The median of the last 15 probes.
    legato_duration min_round_trip; ///< The least of those. The offset is right to within half of it.
    legato_duration jitter;         ///< Their median distance from `round_trip`.
    double drift;                   ///< Seconds that the server's clock gains in each second.
    double server_speed;            ///< As told or as measured.
    uint64_t probes;                ///< Probes that were taken.
    uint64_t refused;               ///< Probes that were refused.
    uint64_t restarts;              ///< Times that server time began anew.
    uint64_t reserved[8];           ///< Zero, for later versions.
} legato_clock_sync_stats;

/// Returns the default options.
legato_clock_sync_options legato_default_clock_sync_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_clock_sync* legato_clock_sync_create(const legato_clock_sync_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_clock_sync_destroy(legato_clock_sync* sync);

/// The answer to a probe arrived at `now`. The server got the probe at `server_time`, and kept it for `held`.
legato_outcome legato_clock_sync_observe(legato_clock_sync* sync, legato_local_time now, legato_local_time sent,
                                         legato_game_time server_time, legato_duration held);

/// Writes the server's time at a local time. False before the first probe.
bool legato_clock_sync_get_server_time(const legato_clock_sync* sync, legato_local_time time, legato_game_time* out);

/// Writes the local time at which the server's clock reads `time`. False before the first probe.
bool legato_clock_sync_get_local_time(const legato_clock_sync* sync, legato_game_time time, legato_local_time* out);

/// As `legato_render_clock_set_server_speed`.
legato_outcome legato_clock_sync_set_server_speed(legato_clock_sync* sync, legato_local_time now, double speed);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_clock_sync_stats legato_clock_sync_get_stats(const legato_clock_sync* sync);

/// Starts afresh, with the same options.
void legato_clock_sync_reset(legato_clock_sync* sync);

/// How early one input reached the server. An input buffer makes it, a snapshot carries it, and a tick pacer reads it.
typedef struct legato_input_report {
    int64_t tick;          ///< The tick of that input.
    legato_duration early; ///< Negative if the input was late.
    bool arrived;          ///< If false, the server is still waiting for it.
} legato_input_report;

/// A client's fixed step. It runs just far enough ahead of the server for inputs to arrive in time.
typedef struct legato_tick_pacer legato_tick_pacer;

/// Settings of a legato_tick_pacer.
typedef struct legato_tick_pacer_options {
    legato_allocator allocator;  ///< Where its memory comes from.
    legato_tick_rate rate;       ///< The tick rate.
    legato_duration reliability; ///< The one knob: the input delay that 1% fewer missed inputs are worth.
    legato_duration min_margin;  ///< How early inputs should arrive, at least.
    legato_duration max_margin;  ///< How early they should arrive at most, up to 250 ms.
    double max_stretch;          ///< The share by which a tick may be longer or shorter, up to 0.5.
    legato_duration round_trip;  ///< A first guess of the round trip.
    uint64_t internal;           ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];        ///< Zero, for later versions.
} legato_tick_pacer_options;

/// Figures of a legato_tick_pacer.
typedef struct legato_tick_pacer_stats {
    legato_duration margin;        ///< How early inputs arrive.
    legato_duration target_margin; ///< What the pacer is steering for.
    legato_duration early;         ///< From the last report that was used.
    double speed;                  ///< Of the last frame: simulated time over local time.
    double server_speed;           ///< As told or as measured.
    uint64_t reports;              ///< Reports that were used.
    uint64_t jumps;                ///< Frames that had `jumped` set.
    uint64_t reserved[8];          ///< Zero, for later versions.
} legato_tick_pacer_stats;

/// Returns the default options.
legato_tick_pacer_options legato_default_tick_pacer_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_tick_pacer* legato_tick_pacer_create(const legato_tick_pacer_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_tick_pacer_destroy(legato_tick_pacer* pacer);

/// A report arrived at `now`.
legato_outcome legato_tick_pacer_observe(legato_tick_pacer* pacer, legato_local_time now, legato_input_report report);

/// Once a frame. Run the ticks that are due, and send their inputs.
legato_pace legato_tick_pacer_advance(legato_tick_pacer* pacer, legato_local_time now);

/// As `legato_render_clock_set_server_speed`.
legato_outcome legato_tick_pacer_set_server_speed(legato_tick_pacer* pacer, legato_local_time now, double speed);

/// Keeps what the pacer has learnt, and its allocator. Bad options change nothing.
bool legato_tick_pacer_set_options(legato_tick_pacer* pacer, const legato_tick_pacer_options* options,
                                   legato_error* error);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_tick_pacer_stats legato_tick_pacer_get_stats(const legato_tick_pacer* pacer);

/// Starts afresh, with the same options.
void legato_tick_pacer_reset(legato_tick_pacer* pacer);

/// One client's inputs, on the server. They go in as they come, and exactly one comes out for each tick.
typedef struct legato_input_buffer legato_input_buffer;

/// Settings of a legato_input_buffer.
typedef struct legato_input_buffer_options {
    legato_allocator allocator; ///< Where its memory comes from.
    size_t input_size;          ///< The size of the game's struct for an input.
    legato_tick_rate rate;      ///< The tick rate.
    size_t capacity;            ///< How many ticks ahead inputs are kept, from 1 to 65,536.
    legato_duration max_repeat; ///< How long the last input stands in for missing ones.
    uint64_t internal;          ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];       ///< Zero, for later versions.
} legato_input_buffer_options;

/// Where a tick's input came from.
typedef int32_t legato_input_source;
enum {
    LEGATO_INPUT_SOURCE_FRESH,    ///< The client sent it for this tick.
    LEGATO_INPUT_SOURCE_REPEATED, ///< This tick's is missing, so it is the newest before it.
    LEGATO_INPUT_SOURCE_IDLE      ///< It is all zeros: there has been none yet, or none for `max_repeat`.
};

/// Figures of a legato_input_buffer.
typedef struct legato_input_buffer_stats {
    size_t buffered;      ///< Inputs that wait for their tick.
    uint64_t fresh;       ///< Ticks that had their own input.
    uint64_t repeated;    ///< Ticks that had an earlier one.
    uint64_t idle;        ///< Ticks that had none.
    uint64_t premature;   ///< Pushes that reached past the capacity.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_input_buffer_stats;

/// Returns the default options.
legato_input_buffer_options legato_default_input_buffer_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_input_buffer* legato_input_buffer_create(const legato_input_buffer_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_input_buffer_destroy(legato_input_buffer* buffer);

/// A packet arrived at server time `now`. The outcome is that of its newest input.
legato_outcome legato_input_buffer_push(legato_input_buffer* buffer, legato_game_time now, legato_inputs inputs);

/// Writes the input to simulate `tick` with. Call it once for each tick, in order.
legato_input_source legato_input_buffer_take(legato_input_buffer* buffer, int64_t tick, void* input);

/// What to tell the client's tick pacer. Call it for each snapshot.
legato_input_report legato_input_buffer_report(legato_input_buffer* buffer, legato_game_time now);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_input_buffer_stats legato_input_buffer_get_stats(const legato_input_buffer* buffer);

/// Starts afresh, with the same options.
void legato_input_buffer_reset(legato_input_buffer* buffer);

/// What a client says that it drew. Fill it from the target's `legato_drawn`.
typedef struct legato_sight {
    legato_game_time time; ///< The instant that was drawn.
    legato_game_time from; ///< The stamp of the older snapshot that was blended.
    legato_game_time to;   ///< That of the newer. It is the same if only one was used.
    bool stamped;          ///< `from` and `to` are set, so the server blends the same two snapshots as the client did.
    bool at_rest;          ///< The target stood still in one of the two snapshots.
    uint64_t reserved[2];  ///< Zero, for later versions.
} legato_sight;

/// The sight of a target that a scene drew.
legato_sight legato_make_sight(const legato_drawn* target);

/// How much of a sight the server believed.
typedef int32_t legato_trust;
enum {
    LEGATO_TRUST_FULL,         ///< All of it.
    LEGATO_TRUST_TIME_ONLY,    ///< The stamps do not fit, and were left out.
    LEGATO_TRUST_CLAMPED,      ///< The time is too old or in the future, and was moved to the nearest allowed.
    LEGATO_TRUST_SHORT_HISTORY ///< Some of the history of that time is gone. Raise `rate`.
};

/// The recent past of the server's entities, to judge a shot against what its shooter saw.
typedef struct legato_lag_compensator legato_lag_compensator;

/// Settings of a legato_lag_compensator.
typedef struct legato_lag_compensator_options {
    legato_allocator allocator;        ///< Where its memory comes from.
    legato_layout state;               ///< The game's struct.
    legato_tick_rate rate;             ///< The most pushes that one entity gets.
    size_t max_entities;               ///< Counting those that despawned within `max_rewind`.
    legato_duration max_rewind;        ///< How far back a client is believed.
    legato_duration max_extrapolation; ///< As the clients' scenes have it, if they extrapolate. Zero holds.
    bool place_orphans;                ///< An orphan keeps its last pose in the world, as in a scene.
    uint64_t internal;                 ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];              ///< Zero, for later versions.
} legato_lag_compensator_options;

/// Figures of a legato_lag_compensator.
typedef struct legato_lag_compensator_stats {
    size_t entities;      ///< Ids that are known.
    uint64_t stale;       ///< Refused as too old.
    uint64_t invalid;     ///< Refused for a NaN or an impossible value.
    uint64_t full;        ///< Refused at a cap.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_lag_compensator_stats;

/// Returns the default options.
legato_lag_compensator_options legato_default_lag_compensator_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_lag_compensator* legato_lag_compensator_create(const legato_lag_compensator_options* options,
                                                      legato_error* error);

/// Frees the handle and all its memory.
void legato_lag_compensator_destroy(legato_lag_compensator* past);

/// Records an entity after a tick, as a snapshot of that tick has it.
legato_outcome legato_lag_compensator_push(legato_lag_compensator* past, legato_game_time time, legato_id id,
                                           const void* state, const legato_marks* marks);

/// The entity is gone from `time` on. Earlier times still find it.
legato_outcome legato_lag_compensator_despawn(legato_lag_compensator* past, legato_game_time time, legato_id id);

/// Goes back from server time `now` to what a client saw. The next two calls read that world, until the next write.
legato_trust legato_lag_compensator_rewind(legato_lag_compensator* past, legato_game_time now,
                                           const legato_sight* sight);

/// One entity of the rewound world, or null if it was not there. Valid until the next such call.
const void* legato_lag_compensator_sample(const legato_lag_compensator* past, legato_id id);

/// Returns all the entities of the rewound world.
legato_entities legato_lag_compensator_get_entities(const legato_lag_compensator* past);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_lag_compensator_stats legato_lag_compensator_get_stats(const legato_lag_compensator* past);

/// Starts afresh, with the same options.
void legato_lag_compensator_reset(legato_lag_compensator* past);

/// @}
/// @defgroup c_rollback C: rollback
/// @{

/// Where a player's input for one tick came from. A simulation may act on `ABSENT`, and must treat the others alike.
typedef uint8_t legato_input_status;
enum {
    LEGATO_INPUT_STATUS_KNOWN,   ///< The player's own.
    LEGATO_INPUT_STATUS_GUESSED, ///< It has not arrived.
    LEGATO_INPUT_STATUS_ABSENT   ///< The player has left or has not yet joined. The input is all zeros.
};

/// What to do to the world, in the order of the members.
typedef struct legato_rollback_step {
    int64_t tick;                      ///< The tick that the world has reached when the step is done.
    int32_t load;                      ///< The slot of a saved state to go back to, or `LEGATO_UNSET`.
    bool run;                          ///< Simulate `tick`.
    int32_t save;                      ///< The slot to keep the world in, or `LEGATO_UNSET`.
    bool checksum;                     ///< Hand in a checksum of the world.
    bool replay;                       ///< This tick has been run before.
    const void* inputs;                ///< If `run`: an array of the game's struct, one for each player.
    const legato_input_status* status; ///< Of each input.
    uint64_t reserved[2];              ///< Zero, for later versions.
} legato_rollback_step;

/// What one frame must do. Take every step, in order, before any other call. It is valid until the next `advance`.
typedef struct legato_rollback_plan {
    const legato_rollback_step* steps; ///< Their ticks rise, and only the first may load.
    size_t step_count;                 ///< It may be 0.
    int64_t first_tick;                ///< Of the ticks that the steps run, replays too.
    int64_t tick_count;                ///< How many they run.
    int64_t replayed;                  ///< How many of those, from the first, have been run before.
    int64_t confirmed;                 ///< After the steps, nothing up to this tick will change.
    legato_duration elapsed;           ///< The length of the frame.
    double alpha;                      ///< Where to draw, from 0 at the tick before the last up to 1 at the last.
    bool stalled;                      ///< A tick was due, but has to wait for the network.
    uint64_t reserved[4];              ///< Zero, for later versions.
} legato_rollback_plan;

/// Writes to `guess` a player's input `age` ticks after `last`, the last one known.
typedef void (*legato_guess)(void* guess, const void* last, int64_t age, void* context);

/// Predicts a whole world ahead of its server. The game owns the world and its saved copies, and follows the plans.
typedef struct legato_world_predictor legato_world_predictor;

/// Settings of a legato_world_predictor.
typedef struct legato_world_predictor_options {
    legato_allocator allocator; ///< Where its memory comes from.
    size_t input_size;          ///< The size of the game's struct for an input.
    size_t players;             ///< Those whose inputs the simulation reads, local ones too. From 1 to 1,024.
    int64_t window;             ///< The most ticks that the world runs past the newest snapshot, from 1 to 1,024.
    int64_t snapshot_interval;  ///< The world is saved only after the ticks that are a multiple of this.
    legato_guess guess;         ///< Null repeats the last input.
    void* context;              ///< Passed to the functions above.
    uint64_t internal;          ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];       ///< Zero, for later versions.
} legato_world_predictor_options;

/// Figures of a legato_world_predictor.
typedef struct legato_world_predictor_stats {
    uint64_t snapshots;     ///< Snapshots that were taken.
    uint64_t stale;         ///< Refused as too old.
    uint64_t premature;     ///< Refused as too far ahead.
    uint64_t invalid;       ///< Refused for a NaN or an impossible value.
    uint64_t disagreements; ///< Parts that were judged to differ from the prediction.
    uint64_t rollbacks;     ///< Frames that went back to a snapshot.
    uint64_t replayed;      ///< Ticks that were run again in them.
    uint64_t stalls;        ///< Frames in which the world waited at `window`.
    int64_t ahead;          ///< Ticks from the newest snapshot to the world.
    uint64_t reserved[8];   ///< Zero, for later versions.
} legato_world_predictor_stats;

/// Returns the default options.
legato_world_predictor_options legato_default_world_predictor_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_world_predictor* legato_world_predictor_create(const legato_world_predictor_options* options,
                                                      legato_error* error);

/// Frees the handle and all its memory.
void legato_world_predictor_destroy(legato_world_predictor* predictor);

/// How many saved worlds the game must keep.
int32_t legato_world_predictor_get_slot_count(const legato_world_predictor* predictor);

/// A snapshot has come of the world after `tick`. Write it into the saved world in the slot that this returns, which
/// holds what was predicted. `LEGATO_UNSET` if a newer one has come.
int32_t legato_world_predictor_reconcile(legato_world_predictor* predictor, int64_t tick);

/// Tells whether a part of that snapshot agrees with what was predicted. If this is called, and every part agrees, the
/// next frame replays nothing.
void legato_world_predictor_judge(legato_world_predictor* predictor, bool agrees);

/// A local player's input from now on.
legato_outcome legato_world_predictor_hold(legato_world_predictor* predictor, size_t player, const void* input);

/// Another player's inputs, as the server relays them.
legato_outcome legato_world_predictor_push(legato_world_predictor* predictor, size_t player, legato_inputs inputs);

/// Once a frame, with the answer of a tick pacer.
legato_rollback_plan legato_world_predictor_advance(legato_world_predictor* predictor, const legato_pace* pace);

/// The newest `limit` of a local player's inputs since the newest snapshot. Valid until the next such call.
legato_inputs legato_world_predictor_get_pending(const legato_world_predictor* predictor, size_t player, size_t limit);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_world_predictor_stats legato_world_predictor_get_stats(const legato_world_predictor* predictor);

/// Starts afresh, with the same options.
void legato_world_predictor_reset(legato_world_predictor* predictor);

/// Machines in one match, not counting spectators.
#define LEGATO_MAX_ROLLBACK_PEERS 8
/// Players in one match.
#define LEGATO_MAX_ROLLBACK_PLAYERS 32

/// Rollback between two to eight peers, for a deterministic game. Inputs are compared as bytes, so clear their padding.
typedef struct legato_rollback legato_rollback;

/// All peers must use the same options, but for `self`, `input_delay`, `sparse_saving` and `guess`.
typedef struct legato_rollback_options {
    legato_allocator allocator;                  ///< Where its memory comes from.
    size_t input_size;                           ///< The size of the game's struct for an input.
    size_t players;                              ///< From 1 to 32, with those who may join later.
    size_t self;                                 ///< This machine's peer number, from 0 to 7. It must own a player.
    uint8_t owners[LEGATO_MAX_ROLLBACK_PLAYERS]; ///< The peer at which each player sits. By default each has its own.
    bool joins_later[LEGATO_MAX_ROLLBACK_PEERS]; ///< The peers that are not there at the start.
    int64_t input_delay;                         ///< An input acts this many ticks after it is read, from 0 to 60.
    int64_t window;                              ///< How far the world may run past the confirmed tick, from 0 to 128.
    legato_tick_rate rate;                       ///< The tick rate.
    int64_t first_tick;                          ///< The first that is run.
    bool sparse_saving;          ///< Keep one saved state and replay further, for a world that is slow to save.
    int64_t checksum_interval;   ///< Peers compare the checksums of the ticks that are multiples of this, unless 0.
    int64_t sync_test;           ///< Above 0, tests determinism with no network, by replaying so many ticks each frame.
    int64_t max_ticks_per_frame; ///< New ticks in one frame, from 1 to 256.
    size_t capacity;             ///< Ticks of inputs kept, up to 65,536: how far a spectator may fall behind.
    legato_guess guess;          ///< Null repeats the last input.
    void* context;               ///< Passed to the functions above.
    uint64_t internal;           ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];        ///< Zero, for later versions.
} legato_rollback_options;

/// Whether a peer is in the match.
typedef int32_t legato_peer_status;
enum {
    LEGATO_PEER_PLAYING, ///< It is playing, or has been admitted and is about to.
    LEGATO_PEER_LEAVING, ///< It is gone, and the others are agreeing on its last tick.
    LEGATO_PEER_ABSENT   ///< It has left, or has never joined.
};

/// What one machine knows of a peer.
typedef struct legato_peer_state {
    legato_peer_status status; ///< Whether it is in the match.
    uint32_t joins;            ///< How often it has entered.
    int64_t first_tick;        ///< When it last entered.
    int64_t last_tick;         ///< All its inputs up to here have arrived.
} legato_peer_state;

/// What peers tell each other in every packet, besides inputs. It may be lost, repeated or reordered.
typedef struct legato_rollback_report {
    int64_t tick;                                       ///< The sender's newest tick.
    float lead;                                         ///< How many ticks the sender is ahead, on average.
    uint32_t checksum_count;                            ///< How many checksums are set, up to 4.
    int64_t checksum_ticks[4];                          ///< The newest first.
    uint64_t checksums[4];                              ///< Of those ticks.
    legato_peer_state peers[LEGATO_MAX_ROLLBACK_PEERS]; ///< Acknowledgements, leavers and joiners.
    uint64_t reserved[4];                               ///< Zero, for later versions.
} legato_rollback_report;

/// Where the game has a world that will never be rolled back.
typedef struct legato_confirmed_state {
    int64_t tick; ///< The last that was run in it.
    int32_t slot; ///< `LEGATO_UNSET` if it is the running world itself.
} legato_confirmed_state;

/// Lets a peer into a match that has begun. Send it with the world that `state` names.
typedef struct legato_admission {
    legato_confirmed_state state;                       ///< The world to start from.
    legato_peer_state peers[LEGATO_MAX_ROLLBACK_PEERS]; ///< The joiner's `first_tick` is when its players enter.
    uint64_t reserved[4];                               ///< Zero, for later versions.
} legato_admission;

/// Every player's final inputs for a run of ticks: all that a spectator or a replay needs.
typedef struct legato_confirmed_inputs {
    int64_t first_tick;                ///< Of the first inputs.
    size_t count;                      ///< Ticks times players.
    const void* inputs;                ///< Tick by tick, and in each tick one for each player.
    const legato_input_status* status; ///< Of each input.
} legato_confirmed_inputs;

/// Two checksums of one tick that differ.
typedef struct legato_desync {
    int64_t tick;    ///< The first that was seen to differ.
    size_t peer;     ///< The peer whose checksum differs.
    uint64_t ours;   ///< In a sync test, that of the first run.
    uint64_t theirs; ///< In a sync test, that of the replay.
} legato_desync;

/// Figures of a legato_rollback.
typedef struct legato_rollback_stats {
    int64_t tick;                     ///< The newest that has run.
    int64_t confirmed;                ///< Every input up to this tick is known and has been run.
    legato_local_time next_tick_time; ///< When the next tick is due.
    size_t host;                      ///< The peer that can admit others.
    uint64_t ticks;                   ///< Run for the first time.
    uint64_t rollbacks;               ///< Frames that loaded a saved state.
    uint64_t replayed;                ///< Ticks that they ran again.
    uint64_t stalls;                  ///< Frames in which a tick had to wait.
    uint64_t refused;                 ///< Inputs, reports and admissions that cannot be true.
    uint64_t stale;                   ///< Those from a peer that is not in the match.
    uint64_t conflicts;               ///< Inputs that came again with another value.
    double ahead;                     ///< Ticks by which this peer leads the one furthest behind.
    double speed;                     ///< How fast ticks come, to close that gap.
    uint64_t reserved[8];             ///< Zero, for later versions.
} legato_rollback_stats;

/// Returns the default options.
legato_rollback_options legato_default_rollback_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_rollback* legato_rollback_create(const legato_rollback_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_rollback_destroy(legato_rollback* match);

/// How many saved states the game must have room for.
int32_t legato_rollback_get_slot_count(const legato_rollback* match);

/// A local player's controls. Each new tick reads the newest value.
legato_outcome legato_rollback_hold(legato_rollback* match, size_t player, const void* input);

/// Once a frame, at any frame rate: at most one replay, and then the ticks that are due.
legato_rollback_plan legato_rollback_advance(legato_rollback* match, legato_local_time now);

/// The answer to a step that asks for a checksum.
legato_outcome legato_rollback_push_checksum(legato_rollback* match, int64_t tick, uint64_t checksum);

/// Writes the first mismatch of checksums, once. False if there is none.
bool legato_rollback_take_desync(legato_rollback* match, legato_desync* desync);

/// A player's inputs from the network.
legato_outcome legato_rollback_push(legato_rollback* match, size_t player, legato_inputs inputs);

/// A report from `peer` arrived at `now`.
legato_outcome legato_rollback_observe(legato_rollback* match, legato_local_time now, size_t peer,
                                       const legato_rollback_report* report);

/// The inputs of `player` to send to `peer`. Ask for every player. If they do not all fit, send the oldest.
legato_inputs legato_rollback_get_pending(const legato_rollback* match, size_t player, size_t peer);

/// To send to `peer` in every packet, in a stall too.
legato_rollback_report legato_rollback_get_report(const legato_rollback* match, size_t peer);

/// Changes a local player's input delay, in ticks.
legato_outcome legato_rollback_set_input_delay(legato_rollback* match, size_t player, int64_t ticks);

/// How long nothing has come from a playing peer. The game decides what is too long.
legato_duration legato_rollback_get_silence(const legato_rollback* match, size_t peer);

/// Drops a peer, and the others follow. With this machine's own number, it leaves the match.
void legato_rollback_disconnect(legato_rollback* match, size_t peer);

/// What this machine knows of a peer.
legato_peer_state legato_rollback_get_peer(const legato_rollback* match, size_t peer);

/// On the host, lets an absent peer in, `ticks_ahead` from now. If this is false, ask again in the next frame.
bool legato_rollback_admit(legato_rollback* match, size_t peer, int64_t ticks_ahead, legato_admission* admission);

/// Call it on the peer that joins. If the admission is taken, load the world that came with it.
legato_outcome legato_rollback_join(legato_rollback* match, const legato_admission* admission);

/// Where a spectator or a replay can start.
legato_confirmed_state legato_rollback_get_confirmed_state(const legato_rollback* match);

/// From `first_tick`, or from the oldest that is kept, up to the confirmed tick.
legato_confirmed_inputs legato_rollback_get_confirmed_inputs(const legato_rollback* match, int64_t first_tick);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_rollback_stats legato_rollback_get_stats(const legato_rollback* match);

/// Starts afresh, with the same options.
void legato_rollback_reset(legato_rollback* match);

/// Runs a match from its confirmed inputs, live or from a file. Its plans never load or save.
typedef struct legato_spectator legato_spectator;

/// Settings of a legato_spectator.
typedef struct legato_spectator_options {
    legato_allocator allocator; ///< Where its memory comes from.
    size_t input_size;          ///< The size of the game's struct for an input.
    size_t players;             ///< As in the match.
    legato_tick_rate rate;      ///< The tick rate.
    int64_t first_tick;         ///< The tick after the state that it starts from.
    int64_t buffer;             ///< The jitter buffer, in ticks: up to a quarter of `capacity`.
    double catch_up_speed;      ///< Its speed while it is far behind, from 1 to 16. A replay takes 1.
    size_t capacity;            ///< Ticks that it can hold before they are run, from 1 to 65,536.
    uint64_t internal;          ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];       ///< Zero, for later versions.
} legato_spectator_options;

/// Figures of a legato_spectator.
typedef struct legato_spectator_stats {
    uint64_t ticks;       ///< Ticks that were run.
    uint64_t stalls;      ///< Frames in which a tick had to wait.
    uint64_t refused;     ///< Pushes that were invalid or premature.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_spectator_stats;

/// Returns the default options.
legato_spectator_options legato_default_spectator_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_spectator* legato_spectator_create(const legato_spectator_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_spectator_destroy(legato_spectator* spectator);

/// The first tick that it lacks. Send this to the peer that feeds it.
int64_t legato_spectator_get_wanted(const legato_spectator* spectator);

/// Takes the ticks from the wanted one on, as many as it has room for.
legato_outcome legato_spectator_push(legato_spectator* spectator, legato_confirmed_inputs confirmed);

/// Call it once a frame, and take the steps of its plan.
legato_rollback_plan legato_spectator_advance(legato_spectator* spectator, legato_local_time now);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_spectator_stats legato_spectator_get_stats(const legato_spectator* spectator);

/// Starts afresh, with the same options.
void legato_spectator_reset(legato_spectator* spectator);

/// Draws the entities of a world that rolls back. Each is drawn between its last two ticks, and glides by itself when
/// a replay moves it.
typedef struct legato_predicted_scene legato_predicted_scene;

/// Settings of a legato_predicted_scene.
typedef struct legato_predicted_scene_options {
    legato_allocator allocator; ///< Where its memory comes from.
    legato_layout state;        ///< The game's struct.
    legato_tick_rate rate;      ///< The tick rate.
    size_t max_entities;        ///< Known at once, counting those of a scene beside it.
    size_t capacity;            ///< Ticks kept of each entity, from 2 to 65,536. It should cover the longest replay.
    legato_smoothing smoothing; ///< How a correction is hidden.
    double slew;          ///< How much slower or faster an entity runs between the present and a scene's time, up to 1.
    uint64_t internal;    ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_predicted_scene_options;

/// Figures of a legato_predicted_scene.
typedef struct legato_predicted_scene_stats {
    size_t entities;      ///< Drawn in the last frame. The next three are among them.
    size_t predicted;     ///< In the present.
    size_t slewing;       ///< Between the present and the scene's time.
    size_t easing;        ///< Still gliding after a correction.
    uint64_t corrections; ///< Times that an entity was found to have been drawn in the wrong place.
    double max_distance;  ///< The longest of them, on the `LEGATO_MEASURED` field.
    uint64_t withdrawn;   ///< Entities that a replay took off the screen.
    uint64_t invalid;     ///< Refused for a NaN or an impossible value.
    uint64_t full;        ///< Refused at a cap.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_predicted_scene_stats;

/// Returns the default options.
legato_predicted_scene_options legato_default_predicted_scene_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_predicted_scene* legato_predicted_scene_create(const legato_predicted_scene_options* options,
                                                      legato_error* error);

/// Frees the handle and all its memory.
void legato_predicted_scene_destroy(legato_predicted_scene* present);

/// An entity's state after `tick`. Push every entity after every step, replays too.
legato_outcome legato_predicted_scene_push(legato_predicted_scene* present, int64_t tick, legato_id id,
                                           const void* state);

/// The entity that is predicted as `key` is the one that the server calls `server_id`.
legato_outcome legato_predicted_scene_link(legato_predicted_scene* present, legato_id key, legato_id server_id);

/// With false, the entity is drawn in the scene's time even while it is pushed.
legato_outcome legato_predicted_scene_set_predicted(legato_predicted_scene* present, legato_id id, bool predicted);

/// Ends every ease and takes new settings. Bad ones change nothing.
bool legato_predicted_scene_set_smoothing(legato_predicted_scene* present, const legato_smoothing* smoothing,
                                          legato_error* error);

/// Once a frame, after the plan's steps. `scene` and `time` are null, or a scene of the same layout and the time that
/// it has just been advanced to; its entities are then drawn from here too. False if the layouts differ.
bool legato_predicted_scene_advance(legato_predicted_scene* present, const legato_rollback_plan* plan,
                                    const legato_scene* scene, const legato_render_time* time);

/// Returns the entities that are on screen.
legato_entities legato_predicted_scene_get_entities(const legato_predicted_scene* present);

/// The despawns of the last frame, and then its spawns.
legato_changes legato_predicted_scene_get_changes(const legato_predicted_scene* present);

/// Writes how one entity is drawn. False if it is not on screen.
bool legato_predicted_scene_find(const legato_predicted_scene* present, legato_id id, legato_drawn* drawn);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_predicted_scene_stats legato_predicted_scene_get_stats(const legato_predicted_scene* present);

/// Starts afresh, with the same options.
void legato_predicted_scene_reset(legato_predicted_scene* present);

/// Plays each sound, spark or rumble of a predicted world once, however often its tick is replayed.
typedef struct legato_tick_events legato_tick_events;

/// Settings of a legato_tick_events.
typedef struct legato_tick_events_options {
    legato_allocator allocator; ///< Where its memory comes from.
    size_t event_size;          ///< The size of the game's struct for an event.
    size_t max_events;          ///< In the ticks that are not yet confirmed, from 1 to 1,048,576.
    int64_t tolerance;    ///< A replay may move an event by this many ticks, up to 1,000, and it is still the same one.
    uint64_t internal;    ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_tick_events_options;

/// An event to play, or to stop.
typedef struct legato_tick_event {
    uint64_t key;         ///< As it was pushed.
    const void* data;     ///< `event_size` bytes.
    int64_t tick;         ///< When it happened.
    int64_t age;          ///< Ticks since then. Start a sound this far in, or skip it.
    bool late;            ///< It first appeared in a replay.
    bool undone;          ///< It was played, but a replay shows that it never happened.
    uint64_t reserved[2]; ///< Zero, for later versions.
} legato_tick_event;

/// The events of one frame: first those to stop, and then those to play.
typedef struct legato_due_tick_events {
    const legato_tick_event* items; ///< The array.
    size_t count;                   ///< The number of items.
} legato_due_tick_events;

/// Figures of a legato_tick_events.
typedef struct legato_tick_events_stats {
    uint64_t played;      ///< Events that were played, the late ones too.
    uint64_t late;        ///< First seen in a replay.
    uint64_t undone;      ///< Played, and then taken back.
    uint64_t full;        ///< Refused, since `max_events` were kept.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_tick_events_stats;

/// Returns the default options.
legato_tick_events_options legato_default_tick_events_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_tick_events* legato_tick_events_create(const legato_tick_events_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_tick_events_destroy(legato_tick_events* events);

/// Tick `tick` made this event. A replay must give it the same key. With `when_confirmed`, it waits until it is
/// certain.
legato_outcome legato_tick_events_push(legato_tick_events* events, int64_t tick, uint64_t key, const void* data,
                                       bool when_confirmed);

/// Once a frame, after the plan's steps.
legato_due_tick_events legato_tick_events_advance(legato_tick_events* events, const legato_rollback_plan* plan);

/// Call it when a snapshot lists the server's events of these ticks, and then push those events. Any other event that
/// was predicted in these ticks is undone. The last of them is the snapshot's tick.
void legato_tick_events_begin_snapshot(legato_tick_events* events, int64_t first_tick, int64_t tick_count);

/// For a `legato_predictor`, which gives no plan: call this at the top of its `move`.
void legato_tick_events_begin_tick(legato_tick_events* events, int64_t tick);

/// Once a frame, for the ticks that `begin_tick` named. `acknowledged` is from `legato_predictor_get_acknowledged`, or
/// null if that gave none.
legato_due_tick_events legato_tick_events_advance_without_plan(legato_tick_events* events, const int64_t* acknowledged);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_tick_events_stats legato_tick_events_get_stats(const legato_tick_events* events);

/// Starts afresh, with the same options.
void legato_tick_events_reset(legato_tick_events* events);

/// @}
/// @defgroup c_rhythm C: the audio clock, replays and the scroll field
/// @{

/// Where a song stands, and how it moves.
typedef struct legato_playhead {
    legato_game_time time; ///< In the song.
    double rate;           ///< Song seconds per real second. Negative plays in reverse.
    bool paused;           ///< The audio stands still.
} legato_playhead;

/// How an audio clock follows the mixer.
typedef int32_t legato_audio_follow;
enum {
    LEGATO_AUDIO_DAMPED, ///< Closes the gap to each report, as osu! does.
    LEGATO_AUDIO_STEADY  ///< Runs on real time, and steers gently toward the reports. New games should choose this.
};

/// Smooths an audio position that moves one buffer at a time.
typedef struct legato_audio_clock legato_audio_clock;

/// Settings of a legato_audio_clock.
typedef struct legato_audio_clock_options {
    legato_allocator allocator;   ///< Where its memory comes from.
    legato_audio_follow follow;   ///< By default `LEGATO_AUDIO_DAMPED`.
    legato_duration latency;      ///< Real time from the mixer's position to the player's ear. It may be negative.
    legato_duration half_life;    ///< For `LEGATO_AUDIO_DAMPED`: the time in which a gap halves.
    legato_duration max_error;    ///< For `LEGATO_AUDIO_DAMPED`: a wider gap is not smoothed.
    legato_game_time audio_begin; ///< Before this the clock runs on real time, for a lead-in. By default `INT64_MIN`.
    legato_game_time audio_end;   ///< After this it runs on real time too. By default `INT64_MAX`.
    uint64_t internal;            ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];         ///< Zero, for later versions.
} legato_audio_clock_options;

/// Figures of a legato_audio_clock.
typedef struct legato_audio_clock_stats {
    uint64_t seeks;       ///< Those that the game told of, and those that the clock found.
    uint64_t resyncs;     ///< Times that the audio stalled.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_audio_clock_stats;

/// Returns the default options.
legato_audio_clock_options legato_default_audio_clock_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_audio_clock* legato_audio_clock_create(const legato_audio_clock_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_audio_clock_destroy(legato_audio_clock* clock);

/// Once a frame, with what the audio device reports. Returns what the player hears.
legato_playhead legato_audio_clock_advance(legato_audio_clock* clock, legato_local_time now, legato_playhead audio);

/// The game has sent the audio to `time`, or starts a lead-in there.
void legato_audio_clock_seek(legato_audio_clock* clock, legato_game_time time);

/// Changes the latency in play. Time does not go back.
void legato_audio_clock_set_latency(legato_audio_clock* clock, legato_duration latency);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_audio_clock_stats legato_audio_clock_get_stats(const legato_audio_clock* clock);

/// Starts afresh, with the same options.
void legato_audio_clock_reset(legato_audio_clock* clock);

/// The frames of a replay, each with the game's struct for an input. Time stops on every one of them, forward and back.
/// Hand it to a frame-stable clock, which moves it. It allocates while it grows.
typedef struct legato_replay_cursor legato_replay_cursor;

/// Settings of a legato_replay_cursor.
typedef struct legato_replay_cursor_options {
    legato_allocator allocator; ///< Where its memory comes from.
    size_t input_size;          ///< The size of the game's struct for an input.
    bool live;                  ///< More frames may come, as when spectating. Time then stops at the newest frame.
    bool frame_accurate;  ///< While an important frame is in force, no step falls in the 20 ms before the next frame.
    size_t max_frames;    ///< More are refused as `LEGATO_FULL`. Memory is taken only for those that are pushed.
    uint64_t internal;    ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_replay_cursor_options;

/// A replay frame that the cursor has just crossed. Compare the two inputs to find the presses to apply or to undo.
typedef struct legato_frame_crossing {
    legato_game_time time; ///< When the frame was recorded.
    const void* before;    ///< The input of the frame before it, or all zeros if it is the first.
    const void* after;     ///< Its own input.
    bool undone;           ///< It was crossed going back.
    uint64_t reserved[2];  ///< Zero, for later versions.
} legato_frame_crossing;

/// Figures of a legato_replay_cursor.
typedef struct legato_replay_cursor_stats {
    size_t size;             ///< How many frames it holds.
    int64_t index;           ///< The place in time order of the frame that is in force, or -1 before the first.
    legato_game_time newest; ///< The time of the last frame, or 0 while there is none.
    bool waiting;            ///< The replay is live, and no frame lies ahead of the cursor.
    uint64_t stale;          ///< Frames refused because the cursor was already past them.
    uint64_t full;           ///< Frames refused at `max_frames`.
    uint64_t reserved[8];    ///< Zero, for later versions.
} legato_replay_cursor_stats;

/// Returns the default options.
legato_replay_cursor_options legato_default_replay_cursor_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_replay_cursor* legato_replay_cursor_create(const legato_replay_cursor_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_replay_cursor_destroy(legato_replay_cursor* replay);

/// Adds a frame, in any order. `important` usually means that a button is held: see `frame_accurate`.
legato_outcome legato_replay_cursor_push(legato_replay_cursor* replay, legato_game_time time, const void* input,
                                         bool important);

/// Makes room, so that a push does not allocate until there are more frames than this. False if there is no memory.
bool legato_replay_cursor_reserve(legato_replay_cursor* replay, size_t frames);

/// Ends a live replay, so that time may pass its last frame.
void legato_replay_cursor_finish(legato_replay_cursor* replay);

/// For a game with no frame-stable clock. Moves toward `time`, across one frame at most, and writes the time at which
/// to run a step. False if the game must wait.
bool legato_replay_cursor_advance(legato_replay_cursor* replay, legato_game_time time, legato_game_time* reached);

/// Writes the frame that this step crossed, or returns false if it crossed none. Call it once in each step. The inputs
/// are valid until the next such call.
bool legato_replay_cursor_get_crossed(const legato_replay_cursor* replay, legato_frame_crossing* crossing);

/// The input that is in force. Null before the first frame.
const void* legato_replay_cursor_get_input(const legato_replay_cursor* replay);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_replay_cursor_stats legato_replay_cursor_get_stats(const legato_replay_cursor* replay);

/// Goes back to before the first frame at once, and undoes nothing. The frames stay.
void legato_replay_cursor_restart(legato_replay_cursor* replay);

/// Starts afresh, with the same options and no frames.
void legato_replay_cursor_reset(legato_replay_cursor* replay);

/// Follows a playhead in small steps, so that a hitch or a seek skips no game logic, forward or back.
typedef struct legato_frame_stable_clock legato_frame_stable_clock;

/// Settings of a legato_frame_stable_clock.
typedef struct legato_frame_stable_clock_options {
    legato_allocator allocator; ///< Where its memory comes from.
    legato_duration step;       ///< The step while catching up. Keep it below the shortest window that the game judges.
    int32_t max_steps;          ///< The most steps in one frame. The next frame goes on from there.
    legato_game_time gameplay_start; ///< Time before this is crossed in one step. By default `INT64_MIN`.
    bool stable;                     ///< False jumps to the playhead in one step, as an editor or a preview may.
    uint64_t internal;               ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];            ///< Zero, for later versions.
} legato_frame_stable_clock_options;

/// One step of game logic.
typedef struct legato_playback_step {
    legato_game_time time;   ///< The time that this step reaches.
    legato_duration elapsed; ///< The time since the step before. In a rewind it is negative or zero.
    double rate;             ///< The playhead's speed, which is negative in a rewind.
    bool rewinding;          ///< The last step that moved went back in time.
    bool catching_up;        ///< The step is over 200 ms from the playhead. Mute hit sounds meanwhile.
    uint64_t reserved[2];    ///< Zero, for later versions.
} legato_playback_step;

/// Runs one step of the game. Return true to go on, or false to end the frame, as when it has taken too long.
typedef bool (*legato_on_step)(const legato_playback_step* step, void* context);

/// Figures of a legato_frame_stable_clock.
typedef struct legato_frame_stable_clock_stats {
    uint64_t steps;       ///< Steps that were run, in all frames.
    uint64_t waits;       ///< Frames that the replay ended early.
    uint64_t cut_short;   ///< Frames that `max_steps` or the game ended early.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_frame_stable_clock_stats;

/// Returns the default options.
legato_frame_stable_clock_options legato_default_frame_stable_clock_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_frame_stable_clock* legato_frame_stable_clock_create(const legato_frame_stable_clock_options* options,
                                                            legato_error* error);

/// Frees the handle and all its memory.
void legato_frame_stable_clock_destroy(legato_frame_stable_clock* clock);

/// Call it once a frame. It runs `on_step` until the clock reaches the playhead, and returns the number of steps.
/// `replay` is null, or a replay on each of whose frames a step will fall.
int32_t legato_frame_stable_clock_advance(legato_frame_stable_clock* clock, legato_playhead playhead,
                                          legato_replay_cursor* replay, legato_on_step on_step, void* context);

/// The time of the last step, which is the one to draw.
legato_game_time legato_frame_stable_clock_get_time(const legato_frame_stable_clock* clock);

/// Whether the replay refused the last step: it needs a live frame, or the playhead is in an important section.
bool legato_frame_stable_clock_is_waiting(const legato_frame_stable_clock* clock);

/// Takes effect at the next step. It keeps its time and its allocator. Bad options change nothing.
bool legato_frame_stable_clock_set_options(legato_frame_stable_clock* clock,
                                           const legato_frame_stable_clock_options* options, legato_error* error);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_frame_stable_clock_stats legato_frame_stable_clock_get_stats(const legato_frame_stable_clock* clock);

/// Starts afresh, with the same options.
void legato_frame_stable_clock_reset(legato_frame_stable_clock* clock);

/// From `time` on, things scroll at `multiplier` times the usual speed. 0 is a stop, and below 0 they scroll backward.
typedef struct legato_scroll_point {
    legato_game_time time; ///< When it takes effect.
    double multiplier;     ///< From -1e12 to 1e12.
} legato_scroll_point;

/// From `time` on, a beat lasts this many milliseconds.
typedef struct legato_tempo_point {
    legato_game_time time; ///< When it takes effect.
    double beat_ms;        ///< Above 0.
} legato_tempo_point;

/// A note, a hold, a tick or a bar line.
typedef struct legato_scroll_object {
    legato_game_time start;   ///< When its origin is on the hit line.
    legato_duration duration; ///< 0 for a note.
    legato_duration window;   ///< How long before `start` it can be hit or missed.
    double left;              ///< The left side of the box that is drawn around its origin. Too small a box pops in.
    double top;               ///< The top of that box. y grows downwards.
    double right;             ///< The right side of that box.
    double bottom;            ///< Its bottom. The box leaves out the body of a hold.
    int64_t parent;           ///< The index of an earlier object that it is fixed to, or `LEGATO_UNSET`.
    uint64_t reserved[2];     ///< Zero, for later versions.
} legato_scroll_object;

/// A note at time 0 with no parent, whose box reaches 100 each way.
legato_scroll_object legato_default_scroll_object(void);

/// How control points move objects.
typedef int32_t legato_scroll_algorithm;
enum {
    LEGATO_SCROLL_CONSTANT,   ///< Ignores the control points.
    LEGATO_SCROLL_SEQUENTIAL, ///< The whole field moves at the current multiplier, as in osu!mania.
    LEGATO_SCROLL_OVERLAPPING ///< Each object keeps the multiplier at its own time, as in taiko.
};

/// The way that objects travel on the screen.
typedef int32_t legato_scroll_direction;
enum { LEGATO_SCROLL_UP, LEGATO_SCROLL_DOWN, LEGATO_SCROLL_LEFT, LEGATO_SCROLL_RIGHT };

/// The screen and the player's settings. Distances are in any one unit, such as pixels.
typedef struct legato_scroll_settings {
    legato_scroll_algorithm algorithm; ///< By default `LEGATO_SCROLL_SEQUENTIAL`.
    legato_scroll_direction direction; ///< By default `LEGATO_SCROLL_DOWN`.
    legato_duration time_range;        ///< The time that `scroll_length` takes at multiplier 1.
    double scroll_length;              ///< From the hit line to the edge where objects enter.
    double exit_length;                ///< From the hit line to the edge where objects leave.
    uint64_t reserved[4];              ///< Zero, for later versions.
} legato_scroll_settings;

/// A chart on a playfield. It finds the objects on screen at any time, in any order of times.
typedef struct legato_scroll_field legato_scroll_field;

/// Settings of a legato_scroll_field.
typedef struct legato_scroll_field_options {
    legato_allocator allocator;          ///< Where its memory comes from.
    legato_scroll_settings settings;     ///< They can be changed later.
    const legato_scroll_object* objects; ///< In any order.
    size_t object_count;                 ///< The number of items.
    const legato_scroll_point* speeds;   ///< In any order. With none, the multiplier is 1.
    size_t speed_count;                  ///< The number of items.
    const legato_tempo_point* tempos;    ///< Only for a chart in which a faster tempo scrolls faster.
    size_t tempo_count;                  ///< The number of items.
    double base_beat_ms;  ///< With tempos: the beat that scrolls at multiplier 1. 0 takes the most common one.
    double tempo_scale;   ///< With tempos: multiplies every point.
    uint64_t internal;    ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8]; ///< Zero, for later versions.
} legato_scroll_field_options;

/// An object on screen.
typedef struct legato_visible_object {
    size_t index;    ///< Its place in `objects`.
    double position; ///< Of its origin: 0 on the hit line, and positive before it.
    double length;   ///< From its origin back to its tail.
} legato_visible_object;

/// Objects on screen, in order of start.
typedef struct legato_visible_objects {
    const legato_visible_object* items; ///< The array.
    size_t count;                       ///< The number of items.
} legato_visible_objects;

/// Places in `objects`, in order of start.
typedef struct legato_indices {
    const size_t* items; ///< The array.
    size_t count;        ///< The number of items.
} legato_indices;

/// Returns the default options.
legato_scroll_field_options legato_default_scroll_field_options(void);

/// Makes the handle. Returns null on failure, with the cause in `error`.
legato_scroll_field* legato_scroll_field_create(const legato_scroll_field_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_scroll_field_destroy(legato_scroll_field* field);

/// What is on screen at `now`, with every distance multiplied by `factor`: usually 1. Valid until the next such call.
legato_visible_objects legato_scroll_field_advance(legato_scroll_field* field, legato_game_time now, double factor);

/// What can be seen or judged at `now`. Valid until the next such call.
legato_indices legato_scroll_field_get_alive(legato_scroll_field* field, legato_game_time now);

/// Takes effect at once. Bad settings change nothing.
bool legato_scroll_field_set_settings(legato_scroll_field* field, const legato_scroll_settings* settings,
                                      legato_error* error);

/// Ends an object's life at `*end`, as when it is hit. Null takes that back.
legato_outcome legato_scroll_field_set_end(legato_scroll_field* field, size_t index, const legato_game_time* end);

/// Where the instant `time` is drawn at `now`.
double legato_scroll_field_position_at(const legato_scroll_field* field, legato_game_time time, legato_game_time now);

/// The instant that is drawn at `position`, as for a click in an editor.
legato_game_time legato_scroll_field_time_at(const legato_scroll_field* field, double position, legato_game_time now);

/// Takes back every `set_end`, as for a retry.
void legato_scroll_field_reset(legato_scroll_field* field);

/// @}
/// @defgroup c_batch C: many poses at once
/// @{

/// The recent poses of many entities, all sampled in one call on vector instructions. Each entity has a slot.
typedef struct legato_pose_batch legato_pose_batch;

/// Settings of a legato_pose_batch.
typedef struct legato_pose_batch_options {
    legato_allocator allocator; ///< Where its memory comes from.
    size_t max_entities;        ///< The number of slots, from 1 to 2^24.
    size_t capacity;            ///< Stamps kept, from 2 to 1024: the delay times the send rate, plus 2.
    legato_read_mode mode;      ///< `LEGATO_READ_HOLD` or `LEGATO_READ_BRIDGE`.
    legato_duration max_guess;  ///< For `LEGATO_READ_BRIDGE`.
    uint64_t internal;          ///< Set by the default function. Leave it as it is.
    uint64_t reserved[8];       ///< Zero, for later versions.
} legato_pose_batch_options;

/// Poses in the game's own arrays. Strides are in bytes, and are multiples of 4.
typedef struct legato_poses {
    size_t count;           ///< How many poses.
    float* positions;       ///< Three floats each. A push only reads them.
    size_t position_stride; ///< From one position to the next.
    float* rotations;       ///< Quaternions: four floats each.
    size_t rotation_stride; ///< From one rotation to the next.
    bool w_first;           ///< The order is w, x, y, z.
    uint64_t reserved[2];   ///< Zero, for later versions.
} legato_poses;

/// What a push says beside its poses. Each array is null, or has one element for each pose.
typedef struct legato_batch_push {
    const uint32_t* slot_of_each;   ///< In any order. Without them the poses fill consecutive slots.
    size_t first;                   ///< The first of those consecutive slots.
    const uint8_t* teleport_counts; ///< As in `legato_marks`.
    const uint8_t* teleports;       ///< Nothing blends into a pose for which this is not 0.
    legato_absent absent;           ///< Of the slots that are in no push with this stamp.
    legato_game_time baseline;      ///< For `LEGATO_ABSENT_UNCHANGED`.
    uint64_t reserved[4];           ///< Zero, for later versions.
} legato_batch_push;

/// Figures of a legato_pose_batch.
typedef struct legato_pose_batch_stats {
    uint64_t pushes;       ///< Pushes that were taken.
    uint64_t reordered;    ///< Pushes that were taken after something newer.
    uint64_t stale;        ///< Refused as too old.
    uint64_t premature;    ///< Refused as too far ahead.
    uint64_t invalid;      ///< Refused for a NaN or an impossible value.
    uint64_t out_of_range; ///< Refused, since there is no such slot.
    legato_duration delay; ///< How far the last frame was drawn behind the clock.
    uint64_t reserved[8];  ///< Zero, for later versions.
} legato_pose_batch_stats;

/// The instruction set that batches use here, such as "AVX2". Null if the library was built without the vector path.
const char* legato_get_vector_target(void);

/// Returns the default options.
legato_pose_batch_options legato_default_pose_batch_options(void);

/// Fails if the library was built without the vector path.
legato_pose_batch* legato_pose_batch_create(const legato_pose_batch_options* options, legato_error* error);

/// Frees the handle and all its memory.
void legato_pose_batch_destroy(legato_pose_batch* batch);

/// Takes a snapshot, or a part of one. `details` may be null.
legato_outcome legato_pose_batch_push(legato_pose_batch* batch, legato_stamp stamp, const legato_poses* poses,
                                      const legato_batch_push* details);

/// The entity vanishes when render time reaches `stamp`.
legato_outcome legato_pose_batch_despawn(legato_pose_batch* batch, legato_stamp stamp, size_t slot);

/// Call it once a frame, after the pushes, with the render clock's result.
void legato_pose_batch_advance(legato_pose_batch* batch, const legato_render_time* time);

/// How well the batch has been guessing. Pass it to `legato_render_clock_advance`.
legato_foresight legato_pose_batch_get_foresight(const legato_pose_batch* batch);

/// Writes the frame's poses for the slots from `first` on. `sources` is null, or takes one for each. False, with
/// nothing written, if a stride is wrong or there are too few slots. Many threads may draw at once.
bool legato_pose_batch_draw(const legato_pose_batch* batch, size_t first, const legato_poses* out,
                            legato_source* sources);

/// The same, as `count` 4x4 matrices, `stride` bytes apart, with the translation in floats 12 to 14.
bool legato_pose_batch_draw_matrices(const legato_pose_batch* batch, size_t first, float* matrices, size_t count,
                                     size_t stride, legato_source* sources);

/// Returns its statistics. The counters run from its creation or its last reset.
legato_pose_batch_stats legato_pose_batch_get_stats(const legato_pose_batch* batch);

/// Starts afresh, with the same options.
void legato_pose_batch_reset(legato_pose_batch* batch);

/// @}

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*)

#endif
