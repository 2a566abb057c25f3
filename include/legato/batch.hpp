#pragma once

// Many poses at once, on vector instructions. Link legato::batch.

#include <legato/batch/pose_batch.hpp>
#include <legato/batch/spans.hpp>
#include <legato/core.hpp>
