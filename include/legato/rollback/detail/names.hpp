#pragma once

#include <legato/core/detail/store/id_table.hpp>

namespace legato::detail {

/// Gives each entity a slot. It is found by its name, under which it is reported, or by one alias.
template <class Id>
class Names {
public:
    Names(std::size_t limit, std::pmr::memory_resource* memory)
        : names_{limit, memory}, aliases_{limit, memory}, owner_(limit, no_slot, memory),
          alias_of_(limit, no_slot, memory) {}

    /// An alias comes before a name, since the entity that had it as a name is on its way out.
    [[nodiscard]] Slot find(const Id& id) const {
        const Slot alias = aliases_.find(id);
        return alias != no_slot ? owner_[alias] : names_.find(id);
    }
    /// The id must be new. Gives `no_slot` if there is no room.
    Slot insert(const Id& id) { return names_.full() ? no_slot : names_.insert(id); }

    /// The entity has no alias yet, and the id is no other's alias.
    void set_alias(Slot slot, const Id& id) { owner_[alias_of_[slot] = aliases_.insert(id)] = slot; }
    [[nodiscard]] bool has_alias(Slot slot) const noexcept { return alias_of_[slot] != no_slot; }

    void erase(Slot slot) {
        if (has_alias(slot)) aliases_.erase(alias_of_[slot]);
        alias_of_[slot] = no_slot;
        names_.erase(slot);
    }

    /// Every slot in use is below this.
    [[nodiscard]] Slot extent() const noexcept { return names_.extent(); }
    [[nodiscard]] bool used(Slot slot) const noexcept { return names_.used(slot); }
    [[nodiscard]] const Id& operator[](Slot slot) const noexcept { return names_[slot]; }

private:
    IdTable<Id> names_, aliases_;
    std::pmr::vector<Slot> owner_;    ///< Of each alias.
    std::pmr::vector<Slot> alias_of_; ///< Each entity.
};

} // namespace legato::detail
