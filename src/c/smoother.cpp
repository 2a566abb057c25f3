#include "convert.hpp"
#include "state_rule.hpp"

#include <legato/core/error_smoother.hpp>

using namespace legato;
using namespace legato::c;

struct legato_error_smoother : Handle {
    static void check(Check& check, const legato_error_smoother_options& options) {
        Layout::check(check, options.state);
        check_smoothing(check, &options.smoothing, Layout::is_measured(check, options.state));
    }

    explicit legato_error_smoother(const legato_error_smoother_options& options)
        : Handle{options.allocator}, states{options.state, spare_cells, &memory}, self{from_c(options.smoothing)} {}

    mutable Pool states;
    ErrorSmoother<State> self;
};

legato_error_smoother_options legato_default_error_smoother_options() {
    return {.smoothing = legato_default_smoothing(), .internal = made_from_defaults};
}

legato_error_smoother* legato_error_smoother_create(const legato_error_smoother_options* options, legato_error* error) {
    return create<legato_error_smoother>(options, error);
}

void legato_error_smoother_destroy(legato_error_smoother* smoother) { destroy(smoother); }

legato_outcome legato_error_smoother_correct(legato_error_smoother* smoother, const void* before, const void* after) {
    if (before == nullptr || after == nullptr) return LEGATO_INVALID;
    return to_c(smoother->self.correct(*Borrowed{smoother->states, before}, *Borrowed{smoother->states, after}));
}

void legato_error_smoother_advance(legato_error_smoother* smoother, legato_duration elapsed) {
    smoother->self.advance(Duration{elapsed});
}

void legato_error_smoother_sample(const legato_error_smoother* smoother, const void* logical, void* drawn) {
    if (logical == nullptr || drawn == nullptr) return;
    Pool& states = smoother->states;
    states.copy(static_cast<Bytes>(drawn), smoother->self.sample(*Borrowed{states, logical}).read(states));
}

bool legato_error_smoother_is_easing(const legato_error_smoother* smoother) { return smoother->self.easing(); }

bool legato_error_smoother_set_smoothing(legato_error_smoother* smoother, const legato_smoothing* smoothing,
                                         legato_error* error) {
    return change_smoothing(smoothing, smoother->states.layout().measures(), error,
                            [&](const SmoothingOptions& options) { return smoother->self.set_options(options); });
}

void legato_error_smoother_reset(legato_error_smoother* smoother) { smoother->self.reset(); }
