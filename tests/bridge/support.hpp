#pragma once

#include <legato/remote.hpp>

#include <gtest/gtest.h>

namespace legato::test {

using namespace std::chrono_literals;

constexpr GameTime at_ms(std::int64_t count) { return GameTime{std::chrono::milliseconds{count}}; }

/// A view that has had a snapshot of `truth(seconds)` every 50 ms, up to `last` ms.
template <class State, const auto& Rules = rules_of<State>, class Truth>
RemoteView<State, Rules> watched(Truth truth, std::int64_t last = 2000, Duration cap = default_max_guess) {
    RemoteView<State, Rules> view{{.mode = ReadMode::bridge, .max_guess = cap}};
    for (std::int64_t time = 0; time <= last; time += 50)
        view.push(at_ms(time), truth(static_cast<double>(time) / 1000));
    return view;
}

} // namespace legato::test
