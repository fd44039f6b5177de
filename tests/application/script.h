/* The device behind both test drivers. It runs nothing, and makes up the time of each launch.

   SCRIPT_SEED seeds the noise. SCRIPT_FAST=N makes the Nth scheduled binary that is loaded 3% faster.
   SCRIPT_REFUSES=load or =launch refuses scheduled binaries at that step.
   At exit it prints what was launched, and how many objects were never released. */
#define _GNU_SOURCE
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t hash, launches;
    int number; /* It counts the scheduled binaries from 1, and is 0 for any other. */
} Code;

static Code codes[64];
static int code_count, scheduled_count, objects, launches, wrong_arguments;
static uint64_t now;

static int setting(const char *name) { return getenv(name) ? atoi(getenv(name)) : 0; }

static int refuses(const Code *code, const char *step) {
    static const char *refused;
    refused = refused ?: getenv("SCRIPT_REFUSES") ?: "";
    return code->number && !strcmp(refused, step);
}

static void *new_object(size_t size) { return objects++, calloc(1, size); }
static void free_object(void *object) { objects--, free(object); }

static Code *code_of(const void *binary, size_t size) {
    uint64_t hash = size, word;
    for (size_t at = 0; at + 8 <= size; at += 8) memcpy(&word, binary + at, 8), hash = (hash ^ hash >> 29) * 0x100000001b3 + word;
    for (int at = 0; at < code_count; at++)
        if (codes[at].hash == hash) return &codes[at];
    codes[code_count] = (Code){hash, 0, memmem(binary, size, "gensched", 8) ? ++scheduled_count : 0};
    return &codes[code_count++];
}

/* Runs a launch, whose first argument must be its number. The time has a slow drift, a pattern, 5% of noise and a
   few large spikes. */
static void run(Code *code, uint64_t items, int argument, uint64_t times[2]) {
    static int fast;
    if (!launches) srand48(setting("SCRIPT_SEED")), fast = setting("SCRIPT_FAST");
    double noise = 0.05 * sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
    double time = items * 100.0 * exp(noise) * (1 + 0.2 * sin(launches / 300.0)) * (launches % 4 ? 1 : 1.05);
    time *= (drand48() < 0.02 ? 4 : 1) * (fast && code->number == fast ? 0.97 : 1);
    wrong_arguments += argument != launches++, code->launches++;
    times[0] = now, times[1] = now += time;
}

__attribute__((destructor)) static void tell(void) {
    printf("%d launches, %d wrong arguments, %d objects left\n", launches, wrong_arguments, objects);
    for (Code *code = codes; code < codes + code_count; code++)
        if (code->launches) printf("ran %s %lx\n", code->number ? "scheduled" : "original", code->hash);
}
