#pragma once

// Your own entity: fixed ticks, prediction, and corrections that glide.

#include <legato/core.hpp>
#include <legato/predict/fixed_step.hpp>
#include <legato/predict/held_input_predictor.hpp>
#include <legato/predict/predictor.hpp>
#include <legato/predict/tick_pair.hpp>
