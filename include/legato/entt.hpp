#pragma once

// A History as an EnTT component. Name the component once, and pass it to each call:
//
//     using Buffer = legato::History<Remote, 8>;
//     legato::push<Buffer>(registry, entity, stamp, state);
//     legato::draw<Buffer>(registry, time);
//
// A RemoteView can be the component too. This takes the game's own EnTT, 3.14 or later, and any entity type.

#include <legato/core/foresight.hpp>
#include <legato/core/history.hpp>
#include <legato/remote/remote_view_options.hpp>

#include <entt/entity/registry.hpp>

#include <optional>

namespace legato {
namespace entt_detail {

template <class Buffer>
using StateOf = decltype(std::declval<const Buffer&>().sample(std::nullopt)->state);

/// A RemoteView remembers what it drew, in order to glide.
template <class Buffer>
concept Advances = requires(Buffer& buffer) { buffer.advance(std::nullopt); };

template <class Buffer>
auto next_frame(Buffer& buffer, const std::optional<RenderTime>& time) {
    if constexpr (Advances<Buffer>)
        return buffer.advance(time);
    else
        return buffer.sample(time);
}

template <class Buffer, class Registry, class Entity>
void make_buffer(Registry& registry, Entity entity) {
    auto& buffers = registry.template storage<Buffer>();
    if constexpr (std::is_constructible_v<Buffer, const RemoteViewOptions&>) {
        if (const auto* options = registry.ctx().template find<RemoteViewOptions>()) {
            buffers.emplace(entity, *options);
            return;
        }
    }
    buffers.emplace(entity);
}

} // namespace entt_detail

/// What `sample` gives for an entity.
template <class State>
struct EntitySample : Sample<State> {
    bool from_history = false; ///< False if the state is the fallback.
};

/// Pushes a snapshot to the entity's Buffer, which is made on first use. A destroyed entity is `invalid`.
/// A new RemoteView takes the RemoteViewOptions in the registry's context, if there are any.
template <class Buffer, class Entity, class Allocator>
Outcome push(entt::basic_registry<Entity, Allocator>& registry, std::type_identity_t<Entity> entity, Stamp stamp,
             const entt_detail::StateOf<Buffer>& state, Marks marks = {}) {
    auto& buffers = registry.template storage<Buffer>();
    if (!buffers.contains(entity)) [[unlikely]] {
        if (!registry.valid(entity)) return Outcome::invalid;
        entt_detail::make_buffer<Buffer>(registry, entity);
    }
    return buffers.get(entity).push(stamp, state, marks);
}

/// The entity's state at `time`, or `fallback` if it has no snapshots.
template <class Buffer, class Entity, class Allocator>
[[nodiscard]] EntitySample<entt_detail::StateOf<Buffer>>
sample(const entt::basic_registry<Entity, Allocator>& registry, std::type_identity_t<Entity> entity,
       const std::optional<RenderTime>& time, const entt_detail::StateOf<Buffer>& fallback = {}) {
    if (const Buffer* buffer = registry.template try_get<Buffer>(entity))
        if (const auto found = buffer->sample(time)) return {*found, true};
    return {{fallback}, false};
}

/// The sum of the Foresight of every entity's Buffer, which is a RemoteView that bridges. It is for the clock:
/// `legato::draw<Buffer>(registry, clock.advance(now, legato::foresight<Buffer>(registry)))`.
template <class Buffer, class Entity, class Allocator>
[[nodiscard]] Foresight foresight(const entt::basic_registry<Entity, Allocator>& registry) {
    static_assert(entt_detail::Advances<Buffer>, "legato: a History only holds. To bridge, use a RemoteView");
    Foresight sum;
    if constexpr (entt_detail::Advances<Buffer>)
        if (const auto* buffers = registry.template storage<Buffer>())
            for (const Buffer& buffer : *buffers) sum += buffer.foresight();
    return sum;
}

/// Calls `write(state, Components&...)` for each entity that has snapshots and all of those components.
template <class Buffer, class... Components, class Entity, class Allocator, class Write>
void draw(entt::basic_registry<Entity, Allocator>& registry, const std::optional<RenderTime>& time, Write&& write) {
    registry.template view<Buffer, Components...>().each([&](Entity, Buffer& buffer, auto&... components) {
        if (const auto found = entt_detail::next_frame(buffer, time)) write(found->state, components...);
    });
}

/// Writes the state at `time` of each entity that has snapshots, as a component of the state's type.
/// That component is made on first use. Later writes are in place, so `on_update` listeners do not hear them.
template <class Buffer, class Entity, class Allocator>
void draw(entt::basic_registry<Entity, Allocator>& registry, const std::optional<RenderTime>& time) {
    const std::optional<RenderTime> when = time; // A copy, which no write to a component can alias.
    auto& states = registry.template storage<entt_detail::StateOf<Buffer>>();
    for (const auto [entity, buffer] : registry.template storage<Buffer>().reach()) {
        if (!states.contains(entity)) [[unlikely]] {
            if (const auto found = entt_detail::next_frame(buffer, when)) states.emplace(entity, found->state);
        } else if constexpr (entt_detail::Advances<Buffer>) {
            if (const auto found = buffer.advance(when)) states.get(entity) = found->state;
        } else {
            buffer.sample_into(when, states.get(entity));
        }
    }
}

} // namespace legato
