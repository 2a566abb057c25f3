#pragma once

// Time, easing, blend rules, History and smoothing: what every other module stands on.

#include <legato/core/absence.hpp>
#include <legato/core/adaptive_decay.hpp>
#include <legato/core/assert.hpp>
#include <legato/core/blend.hpp>
#include <legato/core/components.hpp>
#include <legato/core/easing.hpp>
#include <legato/core/entities.hpp>
#include <legato/core/error_smoother.hpp>
#include <legato/core/foresight.hpp>
#include <legato/core/history.hpp>
#include <legato/core/outcome.hpp>
#include <legato/core/parent.hpp>
#include <legato/core/pose.hpp>
#include <legato/core/rules.hpp>
#include <legato/core/sample.hpp>
#include <legato/core/smoothing.hpp>
#include <legato/core/stamp.hpp>
#include <legato/core/tick_range.hpp>
#include <legato/core/time.hpp>
#include <legato/core/version.hpp>
