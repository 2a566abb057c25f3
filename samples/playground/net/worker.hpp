#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <utility>

namespace playground {

/// A thread that is asked to stop, and joined, when its owner goes. libc++ has no std::jthread before version 20.
class Worker {
public:
    Worker() = default;
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() {
        stop_ = true;
        if (thread_.joinable()) thread_.join();
    }

    /// Runs `work(stop, arguments...)`, which must return soon after `stop` turns true. Call it once.
    template <class Work, class... Arguments>
    void start(Work work, Arguments&&... arguments) {
        thread_ = std::thread{std::move(work), std::cref(stop_), std::forward<Arguments>(arguments)...};
    }

private:
    std::atomic<bool> stop_ = false;
    std::thread thread_;
};

} // namespace playground
