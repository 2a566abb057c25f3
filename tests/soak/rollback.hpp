#pragma once

#include <cstdint>
#include <memory>

namespace legato::soak {

/// Two peers with a spectator, and a client that predicts its server's whole world. All are synthetic.
class RollbackSoak {
public:
    RollbackSoak();
    RollbackSoak(const RollbackSoak&) = delete;
    RollbackSoak& operator=(const RollbackSoak&) = delete;
    ~RollbackSoak();

    /// Plays on for so many frames. Gives the faults: desyncs, refusals, lost sounds or entities, and slow play.
    std::int64_t run(std::int64_t frames);

private:
    class Games;
    std::unique_ptr<Games> games_;
};

} // namespace legato::soak
