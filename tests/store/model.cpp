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

    if (next != life.end() && !next->marks.teleport && next->marks.teleport_count == a.marks.teleport_count) {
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
    if (traits_.extrapolates && settings_.mode == ReadMode::extrapolate && settings_.curved && !a.rest) {
        const Duration ahead = std::min(time - a.time, settings_.max_extrapolation);
        local.seen.body.position = a.body.position + a.body.velocity * seconds(ahead);
        if (ahead == time - a.time) local.seen.source = Source::extrapolated;
    }
    return local;
}

// Those on screen. It stops counting when there are too many, as in a cycle.
int Model::parents_above(int id) const {
    int count = 0;
    while (count <= most_parents && locals_.contains(id = locals_.at(id).before.body.parent)) ++count;
    return count;
}

std::optional<Body> Model::in_world(Body body, GameTime time) const {
    if (body.parent == 0) return body;
    if (!locals_.contains(body.parent) || parents_above(body.parent) >= most_parents) return std::nullopt;
    const auto parent = place(body.parent, time);
    if (!parent) return std::nullopt;
    body.position = parent->body.position + rotated(body.position, parent->body.rotation);
    body.rotation = product(parent->body.rotation, body.rotation);
    return body;
}

std::optional<Seen> Model::place(int id, GameTime time) const {
    const Local& local = locals_.at(id);
    if (traits_.orphan == Orphan::unplaced) return local.seen;
    if (local.boarding) {
        const auto from = in_world(local.before.body, time), to = in_world(local.boarding->body, time);
        const float t = seconds(time - local.before.time) / seconds(local.boarding->time - local.before.time);
        if (from && to) return Seen{on_line(*from, *to, t), Source::interpolated};
    }
    if (const auto placed = in_world(local.seen.body, time)) return Seen{*placed, local.seen.source};

    if (traits_.orphan == Orphan::nothing) return std::nullopt;
    Seen orphan{local.seen.body, local.seen.source, true};
    if (traits_.orphan == Orphan::last_pose) {
        const Body& last = last_.contains(id) ? last_.at(id).body : local.first.body;
        orphan.body.position = last.position;
        orphan.body.rotation = last.rotation;
    }
    return orphan;
}

Picture Model::draw(GameTime time) {
    const std::map<int, Local> before = std::exchange(locals_, {});
    for (const int id : known_)
        if (const auto local = read(id, time)) locals_.emplace(id, *local);
    // What was drawn of an earlier life is no pose of this one.
    std::erase_if(last_, [&](const auto& entry) {
        const int id = entry.first;
        return !locals_.contains(id) || locals_.at(id).first.time > before.at(id).before.time;
    });

    Picture picture;
    for (const auto& [id, local] : locals_)
        if (const auto seen = place(id, time)) picture[id] = *seen;
    return last_ = picture;
}

} // namespace legato::test::store
