#pragma once

// Recorded time: songs and replays, played forward and back.

#include <legato/core.hpp>
#include <legato/playback/audio_clock.hpp>
#include <legato/playback/frame_stable_clock.hpp>
#include <legato/playback/playhead.hpp>
#include <legato/playback/recording.hpp>
#include <legato/playback/replay_cursor.hpp>
