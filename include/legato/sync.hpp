#pragma once

// Client and server in step: the server's time, inputs that arrive just in time, and rewinding for hits.

#include <legato/core.hpp>
#include <legato/sync/clock_sync.hpp>
#include <legato/sync/input_buffer.hpp>
#include <legato/sync/input_report.hpp>
#include <legato/sync/lag_compensator.hpp>
#include <legato/sync/tick_pacer.hpp>
