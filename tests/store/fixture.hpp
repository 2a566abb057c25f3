#pragma once

#include "tests/store/every_store.hpp"

#include <cmath>

namespace legato::test::store {

/// An entity on the x axis, as a test expects it.
struct OnAxis {
    float x = 0;
    Source source = Source::none;
    bool orphaned = false;

    friend bool operator==(OnAxis a, OnAxis b) {
        return std::abs(a.x - b.x) < 1e-3F && a.source == b.source && a.orphaned == b.orphaned;
    }
    friend std::ostream& operator<<(std::ostream& out, OnAxis seen) {
        return out << to_string(seen.source) << " at " << seen.x << (seen.orphaned ? ", orphaned" : "");
    }
};

inline constexpr OnAxis nowhere{};
constexpr OnAxis blended(float x) { return {x, Source::interpolated}; }
constexpr OnAxis guessed(float x) { return {x, Source::extrapolated}; }
constexpr OnAxis held(float x) { return {x, Source::held}; }

/// Times in one test never go back, since a playhead would not follow.
class OneStore : public testing::Test {
protected:
    Outcome push(Stamp stamp, float x, Marks marks = {}) { return store->push(stamp, {1, {{x, 0, 0}}, marks}); }
    Outcome run(Stamp stamp, float x, float speed) { return store->push(stamp, {1, {{x, 0, 0}, {speed, 0, 0}}}); }
    Outcome ride(Stamp stamp, int id, float x, int parent) {
        return store->push(stamp, {id, {.position = {x, 0, 0}, .parent = parent}});
    }
    void rest(std::int64_t time, std::int64_t baseline) {
        store->end_snapshot(at(time), Absent::unchanged_since(at(baseline)));
    }

    OnAxis seen(const std::optional<RenderTime>& time, int id = 1) {
        const Picture picture = store->draw(time);
        if (!picture.contains(id)) return nowhere;
        return {picture.at(id).body.position.x, picture.at(id).source, picture.at(id).orphaned};
    }

    std::unique_ptr<Store> store;
};

template <class Kind>
class WithStore : public OneStore {
protected:
    static constexpr Traits traits = Kind::traits;

    WithStore() { make({}); }
    void make(const Settings& settings) { store = Kind::make(settings); }
};

} // namespace legato::test::store
