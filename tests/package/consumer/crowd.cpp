// A game that uses the vector path, and includes nothing of Highway's.

#include <legato/batch.hpp>

#include <array>
#include <cmath>

int main() {
    using namespace std::chrono_literals;

    legato::PoseBatch batch{{.max_entities = 1}};
    std::array<legato::Pose, 1> poses{};
    batch.push(legato::GameTime{0ms}, poses);
    poses[0].position.x = 8;
    batch.push(legato::GameTime{50ms}, poses);

    batch.sample(legato::GameTime{25ms}, poses);
    return std::abs(poses[0].position.x - 4) < 1e-3F ? 0 : 1;
}
