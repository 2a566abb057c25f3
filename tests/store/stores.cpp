#include "tests/store/rules.hpp"

#include <legato/playback/recording.hpp>
#include <legato/remote/scene.hpp>
#include <legato/sync/lag_compensator.hpp>

#include <gtest/gtest.h>

namespace legato::test::store {

void Store::push_snapshot(const Packet& packet) {
    for (const Update& update : packet.updates) push(packet.time, update);
    end_snapshot(packet.time, packet.absent);
}

void Store::deliver(const Packet& packet) {
    if (!packet.deaths_first) push_snapshot(packet);
    for (const Death& death : packet.deaths) despawn(death.time, death.id);
    if (packet.deaths_first) push_snapshot(packet);
}

namespace {

/// A History or a RemoteView for each id.
template <class Kind>
class OneForEach final : public Store {
public:
    explicit OneForEach(const Settings& settings) : settings_{settings} {}

    Outcome push(Stamp stamp, const Update& update) override {
        if (!each_.contains(update.id)) each_.emplace(update.id, Kind::make(settings_));
        return each_.at(update.id).push(stamp, update.body, update.marks);
    }

    Picture draw(const std::optional<RenderTime>& time) override {
        Picture picture;
        for (auto& [id, one] : each_) {
            auto found = one.sample(time);
            Body copy;
            EXPECT_EQ(one.sample_into(time, copy), found ? found->source : Source::none);
            EXPECT_TRUE(!found || copy == found->state);
            if constexpr (requires { one.advance(time); }) {
                found = one.advance(time);
                detail::validate(one.history());
            } else {
                detail::validate(one);
            }
            if (found) picture[id] = {found->state, found->source};
        }
        return picture;
    }

    [[nodiscard]] Foresight foresight() const override {
        Foresight sum;
        if constexpr (requires(Kind::Type view) { view.foresight(); })
            for (const auto& [id, view] : each_) sum += view.foresight();
        return sum;
    }

    [[nodiscard]] std::uint64_t invalid() const override {
        std::uint64_t sum = 0;
        if constexpr (requires(Kind::Type view) { view.stats(); })
            for (const auto& [id, view] : each_) sum += view.stats().invalid;
        return sum;
    }

    void reset() override {
        for (auto& [id, one] : each_) one.reset();
    }

    std::unique_ptr<Store> move_out() override {
        auto other = std::make_unique<OneForEach>(settings_);
        for (auto& [id, one] : each_) other->each_.emplace(id, std::move(one));
        return other;
    }

private:
    Settings settings_;
    std::map<int, typename Kind::Type> each_;
};

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): the adapters inherit these constructors.

/// What the stores of many ids have in common.
template <class Self, class Inner>
class ManyIds : public Store {
public:
    explicit ManyIds(Inner made) : inner{std::move(made)} {}

    [[nodiscard]] std::uint64_t invalid() const override { return inner.stats().invalid; }
    void reset() override { inner.reset(); }
    std::unique_ptr<Store> move_out() override { return std::make_unique<Self>(std::move(static_cast<Self&>(*this))); }

protected:
    Inner inner;
};

/// A Scene and a Recording are written alike.
template <class Self, class Inner>
class Client : public ManyIds<Self, Inner> {
public:
    using ManyIds<Self, Inner>::ManyIds;

    Outcome push(Stamp stamp, const Update& update) override {
        return this->inner.push(stamp, update.id, update.body, update.marks);
    }
    Outcome despawn(Stamp stamp, int id) override { return this->inner.despawn(stamp, id); }
    Outcome end_snapshot(Stamp stamp, Absent absent) override { return this->inner.end_snapshot(stamp, absent); }
};

// NOLINTEND(bugprone-crtp-constructor-accessibility)

Duration reach_of(const Settings& settings) {
    return settings.mode == ReadMode::extrapolate ? settings.max_extrapolation : Duration::zero();
}

auto into(Picture& picture) {
    return [&picture](int id, const Body& body, const Drawn<Body>& drawn) {
        EXPECT_TRUE(picture.emplace(id, Seen{body, drawn.source, drawn.orphaned}).second) << id << " came twice";
    };
}

/// Looking up each id must give what the visitor got.
template <class Find>
Picture checked(Picture picture, Find find) {
    for (int id = 1; id < id_limit; ++id) {
        const auto found = find(id);
        EXPECT_TRUE(found ? picture.contains(id) && picture[id].body == found->state : !picture.contains(id)) << id;
    }
    return picture;
}

template <const auto& Rules>
class SceneAdapter final : public Client<SceneAdapter<Rules>, Scene<int, Body, NoEvent, Rules>> {
public:
    // The delay is fixed, so that all the stores draw the same instant.
    explicit SceneAdapter(const Settings& settings)
        : SceneAdapter::Client{Scene<int, Body, NoEvent, Rules>{{.max_entities = id_limit,
                                                                 .capacity = settings.capacity,
                                                                 .mode = settings.mode,
                                                                 .max_extrapolation = settings.max_extrapolation,
                                                                 .smoothing = smoothing_of(settings),
                                                                 .group_delays = {Duration::zero()},
                                                                 .max_guess = settings.max_guess}}} {}

    Picture draw(const std::optional<RenderTime>& time) override {
        Picture picture;
        this->inner.advance(time);
        this->inner.for_each(into(picture));
        detail::validate(this->inner);
        EXPECT_EQ(this->inner.stats().entities, picture.size());
        return checked(picture, [&](int id) { return this->inner.find(id); });
    }

    [[nodiscard]] Foresight foresight() const override { return this->inner.foresight(); }
};

template <const auto& Rules>
class RecordingAdapter final : public Client<RecordingAdapter<Rules>, Recording<int, Body, NoEvent, Rules>> {
public:
    explicit RecordingAdapter(const Settings& settings)
        : RecordingAdapter::Client{Recording<int, Body, NoEvent, Rules>{{.max_entities = id_limit,
                                                                         .max_extrapolation = reach_of(settings),
                                                                         .place_orphans = settings.place_orphans}}} {}

    Picture draw(const std::optional<RenderTime>& time) override {
        Picture picture;
        this->inner.for_each(time->time, into(picture));
        detail::validate(this->inner);
        return checked(picture, [&](int id) { return this->inner.sample(id, time->time); });
    }
};

template <const auto& Rules>
class RewindAdapter final : public ManyIds<RewindAdapter<Rules>, LagCompensator<int, Body, Rules>> {
public:
    explicit RewindAdapter(const Settings& settings)
        : RewindAdapter::ManyIds{
              LagCompensator<int, Body, Rules>{{.rate = TickRate{20},
                                                .max_entities = id_limit,
                                                .max_rewind = std::chrono::milliseconds{50} * settings.capacity,
                                                .max_extrapolation = reach_of(settings),
                                                .place_orphans = settings.place_orphans}}} {}

    Outcome push(Stamp stamp, const Update& update) override {
        return this->inner.push(stamp.time, update.id, update.body, update.marks);
    }
    Outcome despawn(Stamp stamp, int id) override { return this->inner.despawn(stamp.time, id); }

    Picture draw(const std::optional<RenderTime>& time) override {
        Picture picture;
        const auto then = this->inner.rewind(time->time + std::chrono::milliseconds{100}, time->time);
        then.for_each(into(picture));
        detail::validate(this->inner);
        return checked(picture, [&](int id) { return then.sample(id); });
    }
};

template <const auto& Rules>
using HistoryAdapter = OneForEach<HistoryOfBody<Rules>>;
template <const auto& Rules>
using ViewAdapter = OneForEach<ViewOfBody<Rules>>;

} // namespace

std::unique_ptr<Store> HistoryStore::make(const Settings& settings) { return with_rules<HistoryAdapter>(settings); }
std::unique_ptr<Store> ViewStore::make(const Settings& settings) { return with_rules<ViewAdapter>(settings); }
std::unique_ptr<Store> SceneStore::make(const Settings& settings) { return with_rules<SceneAdapter>(settings); }
std::unique_ptr<Store> RecordingStore::make(const Settings& settings) { return with_rules<RecordingAdapter>(settings); }
std::unique_ptr<Store> RewindStore::make(const Settings& settings) { return with_rules<RewindAdapter>(settings); }

} // namespace legato::test::store
