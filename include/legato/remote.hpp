#pragma once

// Other people's entities: the time to draw, and how one entity or a whole world looks at that time.

#include <legato/core.hpp>
#include <legato/remote/remote_view.hpp>
#include <legato/remote/render_clock.hpp>
#include <legato/remote/scene.hpp>
