// A small game with state in the style of Quake's. Its netcode is written twice: on the C interface in netcode.c, and
// on the C++ classes in netcode_twin.cpp. The world is synthetic.

#ifndef LEGATO_TESTS_GAME_H
#define LEGATO_TESTS_GAME_H

#include <legato/legato.h>

// NOLINTBEGIN(modernize-*): this is C.
#ifdef __cplusplus
extern "C" {
#endif

enum { PLAYER, PLATFORM, RIDER, GRENADE, TARGET, ENTITY_COUNT };
enum { NO_PARENT = -1, MAX_COMMANDS = 16 };

/// It has no padding, so two are equal if their bytes are.
typedef struct Entity {
    float origin[3], velocity[3], gravity[3];
    float orientation[4], spin[3];
    float angles[3]; ///< In degrees.
    float stride;    ///< The phase of its walk.
    int32_t tile[2];
    int16_t tile_speed[2]; ///< In quarters of a tile per second.
    int32_t health;
    uint16_t aim; ///< A full turn is 65536.
    int16_t parent;
    uint8_t weapon, teleports;
    uint16_t model;
} Entity;

typedef struct Command {
    int8_t forward, right;
} Command;

typedef struct Packet {
    int64_t first_tick;
    size_t count;
    Command commands[MAX_COMMANDS];
} Packet;

typedef struct Snapshot {
    int64_t tick;
    legato_input_report report;
    bool present[ENTITY_COUNT];
    Entity entities[ENTITY_COUNT];
    int32_t sound; ///< Of the target, or 0.
} Snapshot;

/// All that a client draws and sends in one frame.
typedef struct Frame {
    legato_game_time time;
    Packet packet;
    Entity player;
    Entity entities[ENTITY_COUNT];
    legato_source sources[ENTITY_COUNT];
    Entity replayed_rider; ///< From the recording, half a second back.
    legato_sight sight;    ///< Of the target.
    int32_t spawns, despawns, sounds;
} Frame;

/// One client and its server.
typedef struct Netcode {
    void* (*open)(legato_read_mode mode, legato_allocator allocator);
    void (*close)(void* net);
    void (*client_receive)(void* net, legato_local_time now, const Snapshot* snapshot);
    /// `frame` starts as zeros.
    void (*client_frame)(void* net, legato_local_time now, Command command, Frame* frame);
    void (*server_receive)(void* net, legato_game_time now, const Packet* packet);
    Command (*server_take)(void* net, int64_t tick);
    /// Records the tick, and fills in the report.
    void (*server_finish)(void* net, legato_game_time now, Snapshot* snapshot);
    /// False unless the sight is trusted in full and the target was there.
    bool (*server_rewind)(void* net, legato_game_time now, const legato_sight* sight, Entity* target);
} Netcode;

extern const Netcode c_netcode, cpp_netcode;
/// How far their numbers may differ. It is 0 unless the C++ compiler fuses or widens arithmetic.
extern const double slack;

/// The player's movement for one tick.
void move_player(Entity* player, Command command);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif
