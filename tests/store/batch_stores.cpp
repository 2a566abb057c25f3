#include "tests/store/stores.hpp"

#include <legato/batch.hpp>

#include <array>

namespace legato::test::store {
namespace {

/// An id is its slot.
class BatchAdapter final : public Store {
public:
    BatchAdapter(const Settings& settings, bool played)
        : batch_{{.max_entities = id_limit,
                  .capacity = settings.capacity,
                  .mode = settings.mode,
                  .max_guess = settings.max_guess}},
          played_{played} {}

    Outcome push(Stamp stamp, const Update& update) override { return push_all(stamp, {&update, 1}, {}); }
    Outcome despawn(Stamp stamp, int id) override { return batch_.despawn(stamp, static_cast<std::size_t>(id)); }
    Outcome end_snapshot(Stamp stamp, Absent absent) override { return batch_.push(stamp, {}, {.absent = absent}); }

    /// Whole, or pose by pose, in turn.
    void push_snapshot(const Packet& packet) override {
        if (packet.updates.size() % 2 == 0) return Store::push_snapshot(packet);
        push_all(packet.time, packet.updates, packet.absent);
    }

    Picture draw(const std::optional<RenderTime>& time) override {
        std::array<Body, id_limit> bodies{};
        std::array<Source, id_limit> sources{};
        const PoseSpan out{bodies, &Body::position, &Body::rotation};
        if (played_) {
            batch_.advance(time);
            batch_.draw(out, {.sources = sources});
        } else {
            batch_.sample(time, out, {.sources = sources});
        }
        detail::validate(batch_);

        Picture picture;
        for (std::size_t slot = 0; slot < bodies.size(); ++slot)
            if (sources[slot] != Source::none) picture[static_cast<int>(slot)] = {bodies[slot], sources[slot]};
        return picture;
    }

    [[nodiscard]] std::uint64_t invalid() const override { return batch_.stats().invalid; }
    [[nodiscard]] Foresight foresight() const override { return batch_.foresight(); }
    void reset() override { batch_.reset(); }
    std::unique_ptr<Store> move_out() override { return std::make_unique<BatchAdapter>(std::move(*this)); }

private:
    Outcome push_all(Stamp stamp, std::span<const Update> updates, Absent absent) {
        const Update& first = updates.front();
        const std::size_t size = updates.size(), stride = sizeof(Update);
        return batch_.push(stamp, {size, &first.body.position.x, stride, &first.body.rotation.x, stride},
                           {.slots = {updates, &Update::id},
                            .teleport_counts = {size, &first.marks.teleport_count, stride},
                            .teleports = {size, &first.marks.teleport, stride},
                            .absent = absent});
    }

    PoseBatch batch_;
    bool played_;
};

} // namespace

std::unique_ptr<Store> BatchSampled::make(const Settings& settings) {
    return std::make_unique<BatchAdapter>(settings, false);
}
std::unique_ptr<Store> BatchPlayed::make(const Settings& settings) {
    return std::make_unique<BatchAdapter>(settings, true);
}

} // namespace legato::test::store
