// c_test NAME runs the test of that name.

#include "check.h"

void fail(const char* condition, const char* file, int line) {
    fflush(stdout);
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    abort();
}

/// Its blocks are as badly aligned as can be.
static void* allocate(size_t size, void* context) {
    Heap* heap = context;
    ++heap->allocations;
    if (size > (size_t)256 * 1024 * 1024 || (heap->limit > 0 && heap->allocations >= heap->limit)) return NULL;
    char* block = malloc(size + 1);
    CHECK(block != NULL);
    heap->bytes += size;
    return block + 1;
}

static void deallocate(void* block, size_t size, void* context) {
    Heap* heap = context;
    CHECK(size <= heap->bytes);
    heap->bytes -= size;
    free((char*)block - 1);
}

legato_allocator counting_allocator(Heap* heap) { return (legato_allocator){allocate, deallocate, heap}; }

legato_stamp stamp_at(legato_game_time time) { return (legato_stamp){.time = time}; }

legato_layout dot_layout(void) {
    static const legato_field fields[] = {{.type = LEGATO_FLOAT, .rule = LEGATO_LINEAR, .flags = LEGATO_MEASURED}};
    return LEGATO_LAYOUT(Dot, fields);
}

int main(int argc, char** argv) {
    static const struct {
        const char* name;
        void (*run)(void);
    } tests[] = {{"match", test_match},
                 {"bad_layouts", test_bad_layouts},
                 {"bad_options", test_bad_options},
                 {"slips", test_slips},
                 {"out_of_memory", test_out_of_memory},
                 {"struct_sizes", test_struct_sizes},
                 {"peers", test_peers},
                 {"predicted_world", test_predicted_world},
                 {"types", test_types},
                 {"small_states", test_small_states},
                 {"crowd", test_crowd},
                 {"smoothing", test_smoothing},
                 {"ticks", test_ticks},
                 {"recording", test_recording},
                 {"rhythm", test_rhythm},
                 {"replay", test_replay},
                 {"server_events", test_server_events},
                 {"batch", test_batch}};
    for (size_t i = 0; argc == 2 && i < sizeof tests / sizeof tests[0]; ++i) {
        if (strcmp(argv[1], tests[i].name) != 0) continue;
        tests[i].run();
        return 0;
    }
    fputs("usage: c_test NAME\n", stderr);
    return 2;
}
