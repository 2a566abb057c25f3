#pragma once

// Time as distance, for rhythm games.

#include <legato/core.hpp>
#include <legato/scroll/field.hpp>
#include <legato/scroll/map.hpp>
#include <legato/scroll/scroller.hpp>
#include <legato/scroll/tempo.hpp>
