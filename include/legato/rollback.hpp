#pragma once

// A whole predicted world, with a server or between peers.

#include <legato/core.hpp>
#include <legato/rollback/plan.hpp>
#include <legato/rollback/predicted_scene.hpp>
#include <legato/rollback/rollback.hpp>
#include <legato/rollback/spectator.hpp>
#include <legato/rollback/tick_events.hpp>
#include <legato/rollback/world_predictor.hpp>
