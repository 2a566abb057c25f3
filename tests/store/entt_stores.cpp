#include "tests/store/rules.hpp"

#include <legato/entt.hpp>

namespace legato::test::store {
namespace {

template <class Kind>
class InRegistry final : public Store {
    using Buffer = typename Kind::Type;

public:
    explicit InRegistry(const Settings& settings) : settings_{settings} {}

    Outcome push(Stamp stamp, const Update& update) override {
        return legato::push<Buffer>(registry_, entity(update.id), stamp, update.body, update.marks);
    }

    Picture draw(const std::optional<RenderTime>& time) override {
        registry_.clear<Body>();
        legato::draw<Buffer>(registry_, time);
        Picture picture;
        for (const auto& [id, handle] : entities_)
            if (const Body* body = registry_.try_get<Body>(handle))
                picture[id] = {*body, legato::sample<Buffer>(registry_, handle, time).source};
        return picture;
    }

    [[nodiscard]] Foresight foresight() const override {
        if constexpr (requires(Buffer view) { view.foresight(); }) return legato::foresight<Buffer>(registry_);
        return {};
    }

    [[nodiscard]] std::uint64_t invalid() const override {
        std::uint64_t sum = 0;
        if constexpr (requires(Buffer view) { view.stats(); })
            for (const auto& [id, handle] : entities_) sum += registry_.get<Buffer>(handle).stats().invalid;
        return sum;
    }

    void reset() override {
        for (Buffer& buffer : registry_.storage<Buffer>()) buffer.reset();
    }

    std::unique_ptr<Store> move_out() override {
        auto other = std::make_unique<InRegistry>(settings_);
        for (const auto& [id, handle] : entities_)
            other->registry_.template get<Buffer>(other->entity(id)) = std::move(registry_.get<Buffer>(handle));
        return other;
    }

private:
    entt::entity entity(int id) {
        if (!entities_.contains(id))
            registry_.emplace<Buffer>(entities_[id] = registry_.create(), Kind::make(settings_));
        return entities_[id];
    }

    Settings settings_;
    entt::registry registry_;
    std::map<int, entt::entity> entities_;
};

template <const auto& Rules>
using HistoryInRegistry = InRegistry<HistoryOfBody<Rules>>;
template <const auto& Rules>
using ViewInRegistry = InRegistry<ViewOfBody<Rules>>;

} // namespace

std::unique_ptr<Store> EnttHistory::make(const Settings& settings) { return with_rules<HistoryInRegistry>(settings); }
std::unique_ptr<Store> EnttView::make(const Settings& settings) { return with_rules<ViewInRegistry>(settings); }

} // namespace legato::test::store
