#pragma once

#include "tool/lab/path.hpp"
#include "tool/lab/policy.hpp"

#include <cstddef>
#include <memory>
#include <span>

namespace legato::tool::lab {

/// Entities that a client draws: in a PoseBatch for the linear view, in a Scene for bridging, and otherwise each in a
/// view of its own.
class Crowd {
public:
    virtual ~Crowd() = default;

    /// Takes one body for each entity.
    virtual void push(Stamp stamp, std::span<const Body> bodies) = 0;
    /// Writes one pose for each entity.
    virtual void draw(RenderTime time, std::span<Pose> poses) = 0;
};

[[nodiscard]] std::unique_ptr<Crowd> make_crowd(const Policy& policy, std::size_t entities, TickRate send_rate);

/// How many snapshots span the greatest delay that a default RenderClock draws at.
[[nodiscard]] std::size_t capacity_for(TickRate send_rate);

/// Whether a view runs on the vector path.
[[nodiscard]] constexpr bool is_vectorised(View view) { return view == View::linear; }
/// Whether a view is legato's code, and so is worth timing.
[[nodiscard]] constexpr bool is_timed(View view) { return view != View::carried; }
/// The instruction set that a view runs on, on this machine.
[[nodiscard]] const char* target_of(View view);

} // namespace legato::tool::lab
