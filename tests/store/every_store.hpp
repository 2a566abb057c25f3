#pragma once

#include "optional_stores.hpp"
#include "tests/store/stores.hpp"

#include <gtest/gtest.h>

namespace legato::test::store {

using EveryStore =
    testing::Types<HistoryStore, ViewStore, SceneStore, RecordingStore, RewindStore LEGATO_OPTIONAL_STORES>;

/// Those that have the trait `bridges`.
using BridgingStores = testing::Types<ViewStore, SceneStore LEGATO_OPTIONAL_BRIDGING_STORES>;

constexpr GameTime at(std::int64_t milliseconds) { return GameTime{std::chrono::milliseconds{milliseconds}}; }

} // namespace legato::test::store
