#include <legato/core/detail/bridge/field_guess.hpp>

#include <cstddef>
#include <cstring>

namespace legato::detail {
namespace {

// The formulas, for one field or for four.

/// Of a field's velocity, its change, the mean velocity that came next, and the miss of the guess for that.
template <class Number>
struct Products {
    Number vv, vc, cc, vm, cm, miss2;
};

template <class Number>
void count_move(FieldFit<Number>& fit, Number speed2, const Pacing<Number>& pacing) noexcept {
    fit.moves = fit.moves + 1;
    fit.speed2 = fit.speed2 + (speed2 - fit.speed2) * greater(pacing.motion_share, 1 / fit.moves);
}

template <class Number>
void add_sample(FieldFit<Number>& fit, const Products<Number>& of, const Pacing<Number>& pacing) noexcept {
    // A miss of half the typical speed is a glitch, and a surprise of 1.
    const Number surprise = lesser(of.miss2 * 4, fit.speed2 * bridging::worst_surprise) / fit.speed2;
    fit.surprise =
        fit.surprise + (surprise + 1e-9F - fit.surprise) * greater(pacing.surprise_share, 1 / (fit.moves + 5));

    const Number weight = 1 / (fit.speed2 + of.miss2 * bridging::miss_damping), kept = 1 - pacing.motion_share;
    fit.vv = fit.vv * kept + of.vv * weight;
    fit.vm = fit.vm * kept + of.vm * weight;
    fit.vc = fit.vc * kept + of.vc * weight + bridging::faintest_sum;
    fit.cc = fit.cc * kept + of.cc * weight + bridging::faintest_sum;
    fit.cm = fit.cm * kept + of.cm * weight + bridging::faintest_sum;
}

template <class Number>
void solve(FieldFit<Number>& fit, float least_bend) noexcept {
    const Number vv = fit.vv + bridging::prior_keep, vm = fit.vm + bridging::prior_keep;
    const Number cc = fit.cc * 1.001F + bridging::prior_bend; // With both terms, the determinant is above zero.
    fit.bend = lesser(greater((fit.cm * vv - vm * fit.vc) / (vv * cc - fit.vc * fit.vc), least_bend), 1);
    fit.keep = lesser(greater((vm - fit.bend * fit.vc) * (1 / vv), 0), 1);
}

/// The square of the greatest change that is taken to go on.
template <class Number>
Number most_change2(const FieldFit<Number>& fit, const Pacing<Number>& pacing) noexcept {
    const Number most = pacing.interval * bridging::most_acceleration;
    return most * most * fit.speed2;
}

Quad limited(Quad change, float most2) noexcept {
    const float size2 = dot(change, change);
    return size2 > most2 ? change * std::sqrt(most2 / size2) : change;
}

constexpr float wild_speed2 = bridging::wild_speed * bridging::wild_speed;

bool is_speed(float speed2) noexcept {
    return magnitude(speed2) >= magnitude(bridging::least_speed2) &&
           magnitude(speed2) <= magnitude(bridging::most_speed2);
}

// Between four fields and one with a Quad for each number.

using FourQuads = std::array<Quad, 4>;

/// The dot product of each pair.
Quad dots(const FourQuads& a, const FourQuads& b) noexcept {
    return sums(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
}

/// Four neighbouring floats of each of four structs, from the one at `first` on. Each float gets a Quad.
template <class Struct>
FourQuads read_across(const std::array<Struct*, 4>& structs, std::size_t first) noexcept {
    const auto read = [first](const Struct* from) {
        Quad row;
        std::memcpy(static_cast<void*>(&row), reinterpret_cast<const char*>(from) + first, sizeof row);
        return row;
    };
    return transposed({read(structs[0]), read(structs[1]), read(structs[2]), read(structs[3])});
}

template <class Struct>
void write_across(const std::array<Struct*, 4>& structs, std::size_t first, const FourQuads& columns) noexcept {
    const FourQuads rows = transposed(columns);
    for (std::size_t i = 0; i < 4; ++i)
        std::memcpy(reinterpret_cast<char*>(structs[i]) + first, &rows[i], sizeof(Quad));
}

} // namespace

void SendPace::resettle(float gap, bool changed) noexcept {
    const bool first = gap_ == 0;
    const float seen = first ? gap : std::min({gap, gap_, 2 * interval()}); // Loss only lengthens a gap.
    const bool new_interval = std::abs(seen - interval()) > interval() / 64;
    if (new_interval) {
        pacing_.interval = seen;
        risk_scale_ = 1 / std::sqrt(seen * bridging::usual_interval);
    }
    if (changed) longest_ = first ? gap : std::max(longest_ * 0.97F, std::min(gap, 2 * longest_));
    pacing_.change_share = 2 * interval() / (gap + (first ? gap : gap_));
    pacing_.motion_share = std::min(gap / bridging::motion_memory, 0.25F);
    pacing_.surprise_share = std::min(gap / bridging::surprise_memory, 0.25F);
    settled_gap_ = gap == gap_ && gap == longest_ && !new_interval ? gap : 0;
    gap_ = gap;
}

void FieldGuess::learn(Quad mean, const SendPace& pace) noexcept {
    const Quad change = known_ && !pace.lapsed() ? (mean - velocity_) * pace.pacing().change_share : Quad{};
    if (score(mean, pace)) go_on(mean, limited(change, most_change2(fit_, pace.pacing())));
}

void FieldGuess::learn(std::span<const Lesson> lessons) noexcept {
    std::array<const Lesson*, 4> four{};
    std::size_t waiting = 0;
    const auto learn_alone = [](const Lesson* lesson) { lesson->guess->learn(lesson->mean, *lesson->pace); };
    for (const Lesson& lesson : lessons) {
        if (!lesson.guess->moving_ || !lesson.guess->known_ || lesson.pace->lapsed()) {
            learn_alone(&lesson);
            continue;
        }
        four[waiting] = &lesson;
        waiting = (waiting + 1) % 4;
        if (waiting == 0 && !learn_four(four)) std::ranges::for_each(four, learn_alone);
    }
    std::ranges::for_each(std::span{four}.first(waiting), learn_alone);
}

LEGATO_FLATTEN LEGATO_NOINLINE bool FieldGuess::learn_four(const std::array<const Lesson*, 4>& lessons) noexcept {
    const auto each = [&lessons](auto get) {
        return std::array{get(*lessons[0]), get(*lessons[1]), get(*lessons[2]), get(*lessons[3])};
    };
    using Fit = FieldFit<float>;
    const auto fits = each([](const Lesson& one) { return &one.guess->fit_; });
    const FourQuads mean = each([](const Lesson& one) { return one.mean; });
    const auto [speed2, last_speed2, surprise, moves] = read_across(fits, offsetof(Fit, speed2));
    FieldFit<Quad> fit{.speed2 = speed2, .last_speed2 = dots(mean, mean), .surprise = surprise, .moves = moves};
    if (!all_between(fit.last_speed2, bridging::least_speed2, lesser(fit.speed2 * wild_speed2, bridging::most_speed2)))
        return false;

    const auto [interval, change_share, motion_share, surprise_share] =
        read_across(each([](const Lesson& one) { return &one.pace->pacing(); }), 0);
    const Pacing<Quad> pacing{interval, change_share, motion_share, surprise_share};
    count_move(fit, fit.last_speed2, pacing);
    const FourQuads miss = each([](const Lesson& one) { return one.mean - one.guess->next_; });
    const Quad miss2 = dots(miss, miss);

    const FourQuads velocity = each([](const Lesson& one) { return one.guess->velocity_; });
    const FourQuads before = each([](const Lesson& one) { return one.guess->change_; });
    const auto [vv, vc, vm, cm] = read_across(fits, offsetof(Fit, vv));
    fit.vv = vv, fit.vc = vc, fit.vm = vm, fit.cm = cm;
    fit.cc = {fits[0]->cc, fits[1]->cc, fits[2]->cc, fits[3]->cc};
    add_sample(fit,
               {dots(velocity, velocity), dots(velocity, before), dots(before, before), dots(velocity, mean),
                dots(before, mean), miss2},
               pacing);
    write_across(fits, offsetof(Fit, speed2), {fit.speed2, fit.last_speed2, fit.surprise, fit.moves});
    write_across(fits, offsetof(Fit, vv), {fit.vv, fit.vc, fit.vm, fit.cm});
    solve(fit, 0);
    write_across(fits, offsetof(Fit, cc), {fit.cc, fit.keep, fit.bend, fit.rested});

    FourQuads change =
        each([](const Lesson& one) { return (one.mean - one.guess->velocity_) * one.pace->pacing().change_share; });
    if (const Quad most2 = most_change2(fit, pacing); !all_between(dots(change, change), 0, most2)) [[unlikely]]
        change = {limited(change[0], most2[0]), limited(change[1], most2[1]), limited(change[2], most2[2]),
                  limited(change[3], most2[3])};
    for (std::size_t lane = 0; lane < 4; ++lane) lessons[lane]->guess->go_on(lessons[lane]->mean, change[lane]);
    return true;
}

void FieldGuess::learn(Quad mean, Quad declared, const SendPace& pace) noexcept {
    const bool set_off = !moving_ && fit_.rested > 0 && !blocked_, sound = is_speed(dot(declared, declared));
    declared_ = true;
    if (score(mean, pace)) {
        const Quad velocity = sound ? declared : Quad{}, change = velocity - mean;
        go_on(velocity, fit_.bend > 0 ? limited(change, most_change2(fit_, pace.pacing())) : change);
    } else if (set_off && sound) {
        start(declared);
    }
    blocked_ = sound && fit_.rested > 0; // If it has not moved by the next snapshot, it is pushing against a wall.
}

void FieldGuess::start(Quad declared) noexcept {
    forget_velocity();
    const float speed2 = dot(declared, declared);
    if (!is_speed(speed2)) return;
    go_on(declared, {});
    moving_ = true;
    if (fit_.moves == 0) fit_.speed2 = speed2;
}

bool FieldGuess::score(Quad mean, const SendPace& pace) noexcept {
    const float length2 = dot(mean, mean);
    const bool moved = is_speed(length2);
    const float speed2 = moved ? length2 : 0;
    const bool wild = fit_.moves >= 4 && speed2 > std::max(wild_speed2 * fit_.speed2, 4 * fit_.last_speed2);
    fit_.last_speed2 = speed2;
    fit_.rested = moved ? 0 : std::min((moving_ ? 0 : fit_.rested) + pace.gap(), bridging::longest_rest);
    if (wild) {
        go_on(velocity_, {});
        return false;
    }

    if (moved || moving_) { // A rest is no evidence that guesses are good.
        if (!moved) mean = {};
        // A field that has only declared a speed keeps that as its typical one.
        count_move(fit_, moved || fit_.moves > 0 ? speed2 : fit_.speed2, pace.pacing());
        if (known_ && !pace.lapsed() && is_speed(fit_.speed2)) {
            const Quad miss = mean - next_;
            const Quad of = sums(velocity_ * velocity_, velocity_ * change_, velocity_ * mean, change_ * mean);
            add_sample(fit_, {of[0], of[1], dot(change_, change_), of[2], of[3], dot(miss, miss)}, pace.pacing());
            // A declared velocity can be of any size.
            if (magnitude(fit_.vv + fit_.cc) > magnitude(1e12F)) fit_.vv = fit_.vc = fit_.cc = fit_.vm = fit_.cm = 0;
            solve(fit_, declared_ ? -1 : 0);
        }
    }
    if (!moved) forget_velocity();
    known_ = true;
    return moving_ = moved;
}

void FieldGuess::go_on(Quad velocity, Quad change) noexcept {
    velocity_ = velocity;
    change_ = change;
    next_ = velocity * fit_.keep + change * fit_.bend;
}

Quad FieldGuess::far_way(float ahead, float interval) const noexcept {
    // Each further interval keeps a share of the velocity, and adds the change again. These are close to the sums.
    const float more = ahead / interval - 1, lost = (1 - fit_.keep) * more;
    const float run = 1 + fit_.keep * more / (1 + 0.5F * lost);
    const float curve = (declared_ ? 1.6F : 0.8F) * std::max(fit_.bend, 0.0F) * more * (more + 1) / (2 + lost);
    return (next_ * run + change_ * curve) * interval;
}

} // namespace legato::detail
