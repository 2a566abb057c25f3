#pragma once

#include "store.hpp"

#include <legato/remote/scene.hpp>

struct legato_scene : legato::c::StoreHandle {
    static void check(legato::c::Check& check, const legato_scene_options& options);

    explicit legato_scene(const legato_scene_options& options);

    bool smooths;
    mutable legato::SnapshotPair<legato::c::State> pair; ///< The last that the game asked for.
    legato::Scene<legato_id, legato::c::State, legato::c::State> self;
};
