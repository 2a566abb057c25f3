#include "tool/lab/crowd.hpp"

#include "tool/lab/line_view.hpp"

#include <legato/batch.hpp>
#include <legato/remote.hpp>

#include <vector>

namespace legato::tool::lab {
namespace {

class BatchCrowd final : public Crowd {
public:
    BatchCrowd(std::size_t entities, std::size_t capacity) : batch_{{.max_entities = entities, .capacity = capacity}} {}

    void push(Stamp stamp, std::span<const Body> bodies) override {
        batch_.push(stamp, {bodies, &Body::position, &Body::rotation});
    }
    void draw(RenderTime time, std::span<Pose> poses) override { batch_.sample(time, poses); }

private:
    PoseBatch batch_;
};

template <const auto& Rules>
class ViewCrowd final : public Crowd {
public:
    ViewCrowd(std::size_t entities, const RemoteViewOptions& options) {
        views_.reserve(entities);
        while (views_.size() < entities) views_.emplace_back(options);
    }

    void push(Stamp stamp, std::span<const Body> bodies) override {
        for (std::size_t i = 0; i < views_.size(); ++i) views_[i].push(stamp, bodies[i]);
    }
    void draw(RenderTime time, std::span<Pose> poses) override {
        for (std::size_t i = 0; i < views_.size(); ++i)
            if (const auto sample = views_[i].sample(time)) poses[i] = {sample->state.position, sample->state.rotation};
    }

private:
    std::vector<RemoteView<Body, Rules>> views_;
};

class SceneCrowd final : public Crowd {
public:
    explicit SceneCrowd(const SceneOptions& options) : scene_{options} {}

    void push(Stamp stamp, std::span<const Body> bodies) override {
        for (std::size_t i = 0; i < bodies.size(); ++i) scene_.push(stamp, i, {bodies[i].position, bodies[i].rotation});
    }
    void draw(RenderTime time, std::span<Pose> poses) override {
        scene_.advance(time);
        scene_.for_each([&](std::size_t id, const Pose& pose) { poses[id] = pose; });
    }

private:
    Scene<std::size_t, Pose> scene_;
};

class LineCrowd final : public Crowd {
public:
    LineCrowd(std::size_t entities, Duration reach) : views_(entities, LineView{reach}) {}

    void push(Stamp stamp, std::span<const Body> bodies) override {
        for (std::size_t i = 0; i < views_.size(); ++i) {
            const auto [x, y, z] = bodies[i].position;
            views_[i].push(stamp.time, {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)});
        }
    }
    void draw(RenderTime time, std::span<Pose> poses) override {
        for (std::size_t i = 0; i < views_.size(); ++i) {
            const auto [x, y, z] = views_[i].draw(time.time).position;
            poses[i].position = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
        }
    }

private:
    std::vector<LineView> views_;
};

constexpr auto curved = hermite(rules_of<Body>);

} // namespace

std::unique_ptr<Crowd> make_crowd(const Policy& policy, std::size_t entities, TickRate send_rate) {
    const View view = policy.view;
    const std::size_t capacity = capacity_for(send_rate);
    if (view == View::linear) return std::make_unique<BatchCrowd>(entities, capacity);
    if (view == View::carried) return std::make_unique<LineCrowd>(entities, policy.reach());
    if (view == View::bridged)
        return std::make_unique<SceneCrowd>(
            SceneOptions{.max_entities = entities, .capacity = capacity, .mode = ReadMode::bridge});
    if (view == View::hermite)
        return std::make_unique<ViewCrowd<curved>>(entities, RemoteViewOptions{.capacity = capacity});
    return std::make_unique<ViewCrowd<rules_of<Body>>>(
        entities,
        RemoteViewOptions{.capacity = capacity, .mode = ReadMode::extrapolate, .max_extrapolation = extrapolation});
}

std::size_t capacity_for(TickRate send_rate) {
    // The clock aims for at most an interval plus 400 ms, and trails its aim while it catches up.
    constexpr std::chrono::milliseconds greatest_delay{600};
    return static_cast<std::size_t>(send_rate.tick_at(GameTime{greatest_delay})) + 4;
}

const char* target_of(View view) { return is_vectorised(view) ? PoseBatch::vector_target() : "scalar"; }

} // namespace legato::tool::lab
