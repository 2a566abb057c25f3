#pragma once

#include <legato/core/time.hpp>

#include <gtest/gtest.h>

#include <array>
#include <latch>
#include <thread>
#include <utility>
#include <vector>

namespace legato::test {

inline GameTime at_ms(int milliseconds) { return GameTime{std::chrono::milliseconds{milliseconds}}; }

/// Calls `read(time)` from several threads at once, at times from -100 ms to 1100 ms, each thread in its own order.
/// The threads go first, so that they meet any cache while it is cold. They must get what one thread gets later.
/// Under TSan a write in a const call fails the test even when the answers agree.
template <class Read>
void expect_safe_from_threads(const Read& read) {
    constexpr std::size_t threads = 4, times = 240;
    const auto read_all = [&](std::size_t first) {
        std::vector<decltype(read(GameTime{}))> answers(times);
        for (std::size_t n = 0; n < times; ++n) {
            const std::size_t i = (first + n * 7) % times;
            answers[i] = read(at_ms(static_cast<int>(i) * 5 - 100));
        }
        return answers;
    };

    std::array<decltype(read_all(0)), threads> together;
    std::latch start{threads};
    std::array<std::thread, threads> readers;
    for (std::size_t i = 0; i < threads; ++i) {
        readers[i] = std::thread{[&, i] {
            start.arrive_and_wait();
            together[i] = read_all(i * times / threads);
        }};
    }
    for (std::thread& reader : readers) reader.join();
    const auto alone = read_all(0);
    for (const auto& answers : together) EXPECT_TRUE(answers == alone);
}

} // namespace legato::test
