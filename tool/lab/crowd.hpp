#pragma once

#include "tool/lab/path.hpp"
#include "tool/lab/policy.hpp"

#include <cstddef>
#include <memory>
#include <span>

namespace legato::tool::lab {

/// Entities that a client draws with the library: a PoseBatch for the linear view, and a RemoteView each for the
/// others.
class Crowd {
public:
    virtual ~Crowd() = default;

    /// Takes one body for each entity.
    virtual void push(Stamp stamp, std::span<const Body> bodies) = 0;
    /// Writes one pose for each entity.
    virtual void draw(RenderTime time, std::span<Pose> poses) const = 0;
};

[[nodiscard]] std::unique_ptr<Crowd> make_crowd(View view, std::size_t entities, TickRate send_rate);

/// How many snapshots span the greatest delay that a default RenderClock draws at.
[[nodiscard]] std::size_t capacity_for(TickRate send_rate);

/// Whether a view runs on the vector path.
[[nodiscard]] constexpr bool is_vectorised(View view) { return view == View::linear; }
/// The instruction set of the vector path on this machine.
[[nodiscard]] const char* vector_target();

} // namespace legato::tool::lab
