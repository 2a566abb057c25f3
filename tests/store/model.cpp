#include "tests/store/model.hpp"

#include <algorithm>
#include <cmath>

namespace legato::test::store {
namespace {

constexpr int most_parents = 8;

float seconds(Duration duration) { return std::chrono::duration<float>{duration}.count(); }

Quat product(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }

Vec3 rotated(Vec3 v, Quat by) {
    const Quat q = product(product(by, {v.x, v.y, v.z, 0}), inverse(by));
    return {q.x, q.y, q.z};
}

/// The share `t` of the shorter turn from a to b, about its axis.
Quat slerp(Quat a, Quat b, float t) {
    const Quat turn = product(inverse(a), b);
    const float sine = std::hypot(turn.x, turn.y, turn.z);
    if (sine == 0) return a;
    const float angle = t * std::atan2(sine, std::abs(turn.w)), scale = std::copysign(std::sin(angle) / sine, turn.w);
    return product(a, {turn.x * scale, turn.y * scale, turn.z * scale, std::cos(angle)});
}

bool teleports(Marks from, Marks to) { return to.teleport || to.teleport_count != from.teleport_count; }

Body on_line(const Body& a, const Body& b, float t) {
    Body result = a;
    result.position = a.position * (1 - t) + b.position * t;
    result.rotation = slerp(a.rotation, b.rotation, t);
    return result;
}

/// As a Bezier curve, whose inner points lie a third of the span along each velocity.
Vec3 on_curve(const Body& a, const Body& b, float t, float span) {
    const float s = 1 - t;
    return a.position * (s * s * s) + (a.position + a.velocity * (span / 3)) * (3 * s * s * t) +
           (b.position - b.velocity * (span / 3)) * (3 * s * t * t) + b.position * (t * t * t);
}

} // namespace

void Model::deliver(const Packet& packet) {
    const auto take_deaths = [&] {
        for (const Death& death : packet.deaths)
            if (traits_.lives && (traits_.despawns_unknown_ids || known_.contains(death.id)))
                log_[death.time].deaths.insert(death.id);
    };
    reads_.clear();
    if (packet.deaths_first) take_deaths();
    Said& said = log_[packet.time];
    if (traits_.absences) said.absent = packet.absent;
    for (const Update& update : packet.updates) {
        said.updates[update.id] = update;
        known_.insert(update.id);
    }
    if (!packet.deaths_first) take_deaths();
}

// The first life that is not over at `time`. It may not have begun.
Model::Life Model::life_at(int id, GameTime time) const {
    Life life;
    for (const auto& [stamp, said] : log_) {
        const auto sent = said.updates.find(id);
        const bool absent = sent == said.updates.end();
        const bool ends = said.deaths.contains(id) || (absent && said.absent.meaning == Absent::Meaning::gone);
        if (!absent) {
            life.push_back({stamp, sent->second.body, sent->second.marks});
        } else if (!ends && said.absent.meaning == Absent::Meaning::unchanged && !life.empty() &&
                   life.back().time >= said.absent.baseline) {
            const auto baseline = std::ranges::find(life, said.absent.baseline, &Point::time);
            const Point same = baseline != life.end() ? *baseline : life.back();
            life.push_back({stamp, same.body, {.teleport_count = same.marks.teleport_count}, true});
        }
        if (ends && stamp > time) break;
        if (ends) life.clear();
    }
    return life;
}

std::optional<Model::Local> Model::read(int id, GameTime time) const {
    const Life life = life_at(id, time);
    if (life.empty()) return std::nullopt;
    if (time < life[0].time) {
        const GameTime oldest = log_.begin()->first;
        if (traits_.clamps_to_window && time < oldest) {
            auto first = read(id, oldest);
            if (first) first->seen.source = Source::clamped;
            return first;
        }
        return traits_.lives ? std::nullopt : std::optional{Local{{life[0].body, Source::clamped}, life[0], life[0]}};
    }

    const auto next = std::ranges::find_if(life, [&](const Point& point) { return point.time > time; });
    const Point& a = *(next - 1);
    Local local{{a.body, Source::interpolated}, life[0], a};
    if (time == a.time) return local;

    if (next != life.end() && !teleports(a.marks, next->marks)) {
        const float span = seconds(next->time - a.time), t = seconds(time - a.time) / span;
        if (!traits_.rules || next->body.parent == a.body.parent) {
            local.seen.body = on_line(a.body, next->body, t);
            if (traits_.rules && settings_.curved && !a.rest && !next->rest)
                local.seen.body.position = on_curve(a.body, next->body, t, span);
            return local;
        }
        local.boarding = *next;
    }

    local.seen.source = Source::held;
    if (next == life.end() && !a.rest) {
        const Point* const last = life.size() > 1 ? &life[life.size() - 2] : nullptr;
        const bool measured = last != nullptr && !teleports(last->marks, a.marks) &&
                              (!traits_.rules || last->body.parent == a.body.parent);
        local.open_ended = measured || (traits_.rules && settings_.curved);
    }
    if (traits_.extrapolates && settings_.mode == ReadMode::extrapolate && settings_.curved && !a.rest) {
        const Duration ahead = std::min(time - a.time, settings_.max_extrapolation);
        local.seen.body.position = a.body.position + a.body.velocity * seconds(ahead);
        if (ahead == time - a.time) local.seen.source = Source::extrapolated;
    }
    return local;
}

const std::optional<Model::Local>& Model::local(int id, GameTime time) {
    if (!reads_.contains({id, time})) reads_[{id, time}] = read(id, time);
    return reads_[{id, time}];
}

// A parent that is missing counts, and so does one that is being boarded. A cycle has no end.
bool Model::too_deep(int id, GameTime time, int riders) {
    if (id == 0) return false;
    if (riders > most_parents) return true;
    const auto& own = local(id, time);
    return own && (too_deep(own->before.body.parent, time, riders + 1) ||
                   (own->boarding && too_deep(own->boarding->body.parent, time, riders + 1)));
}

std::optional<Body> Model::in_world(Body body, GameTime time) {
    if (body.parent == 0) return body;
    if (!local(body.parent, time)) return std::nullopt;
    const auto parent = placed(body.parent, time);
    if (!parent && traits_.orphan == Orphan::nothing && !settings_.place_orphans) return std::nullopt;
    const Body frame = parent ? parent->body : last_pose(body.parent, time);
    body.position = frame.position + rotated(body.position, frame.rotation);
    body.rotation = product(frame.rotation, body.rotation);
    return body;
}

// Nothing for an orphan.
std::optional<Seen> Model::placed(int id, GameTime time) {
    const Local& own = *local(id, time);
    if (too_deep(id, time)) return std::nullopt;
    if (own.boarding) {
        const auto from = in_world(own.before.body, time), to = in_world(own.boarding->body, time);
        const float t = seconds(time - own.before.time) / seconds(own.boarding->time - own.before.time);
        if (from && to) return Seen{on_line(*from, *to, t), Source::interpolated};
    }
    const auto body = in_world(own.seen.body, time);
    return body ? std::optional{Seen{*body, own.seen.source}} : std::nullopt;
}

// With no playhead, it is that of the last instant at which the orphan was placed. That changes only at a stamp.
Body Model::last_pose(int id, GameTime time) {
    const Point& first = local(id, time)->first;
    if (traits_.orphan == Orphan::last_pose) {
        const auto last = last_frame_.find(id);
        return last != last_frame_.end() && last->second.second >= first.time ? last->second.first : first.body;
    }
    for (auto said = std::make_reverse_iterator(log_.upper_bound(time)); said != log_.rend(); ++said) {
        for (const GameTime then : {said->first, said->first - Duration{1}}) {
            if (then < first.time) return first.body;
            if (const auto seen = placed(id, then)) return seen->body;
        }
    }
    return first.body;
}

std::optional<Seen> Model::show(int id, GameTime time) {
    if (traits_.orphan == Orphan::unplaced) return local(id, time)->seen;
    if (const auto seen = placed(id, time)) return seen;

    const Orphan orphan = settings_.place_orphans ? Orphan::last_pose : traits_.orphan;
    if (orphan == Orphan::nothing) return std::nullopt;
    Seen seen = local(id, time)->seen;
    seen.orphaned = true;
    if (orphan == Orphan::last_pose) {
        const Body last = last_pose(id, time);
        seen.body.position = last.position;
        seen.body.rotation = last.rotation;
    }
    return seen;
}

bool Model::may_guess(int id, GameTime time) { return local(id, time)->open_ended; }

bool Model::is_certain(int id, GameTime time, bool guesses) {
    if (id == 0) return true;
    const auto& own = local(id, time);
    if (!own || (guesses && own->open_ended)) return false;
    if (traits_.orphan == Orphan::unplaced) return true;
    return !too_deep(id, time) && is_certain(own->before.body.parent, time, guesses) &&
           (!own->boarding || is_certain(own->boarding->body.parent, time, guesses));
}

Picture Model::draw(GameTime time) {
    Picture picture;
    for (const int id : known_)
        if (const auto seen = local(id, time) ? show(id, time) : std::nullopt) picture[id] = *seen;
    last_frame_.clear();
    for (const auto& [id, seen] : picture) last_frame_[id] = {seen.body, local(id, time)->before.time};
    return picture;
}

} // namespace legato::test::store
