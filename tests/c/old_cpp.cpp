// The header as C++03 sees it.

#include <legato/legato.h>

// NOLINTBEGIN(modernize-*): this is C++03.
struct Tee {
    int x, y;
};

int main() {
    const legato_field fields[] = {legato_make_field(offsetof(Tee, x), LEGATO_INT32, 2, LEGATO_LINEAR)};
    legato_error_smoother_options options = legato_default_error_smoother_options();
    options.state = LEGATO_LAYOUT(Tee, fields);
    legato_error_smoother* smoother = legato_error_smoother_create(&options, NULL);
    const Tee before = {0, 0};
    Tee tee = {0, 8};
    legato_error_smoother_correct(smoother, &before, &tee);
    legato_error_smoother_advance(smoother, 50 * LEGATO_MILLISECOND);
    legato_error_smoother_sample(smoother, &tee, &tee);
    legato_error_smoother_destroy(smoother);
    return tee.y == 4 ? 0 : 1;
}
// NOLINTEND(modernize-*)
