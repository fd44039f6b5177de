/* Control that comes back into a function from inside a callee. */
#include <setjmp.h>
#include <stdio.h>

static jmp_buf again;

__attribute__((noinline)) static void descend(int depth, int round) {
    if (depth == 0) longjmp(again, round + 1);
    descend(depth - 1, round);
    puts("never");
}

int main(int count, char **words) {
    volatile long total = words != 0;
    long fixed = count * 41;
    int round = setjmp(again);
    total = total * 3 + round + fixed;
    if (round < 5) descend(12, round);
    printf("%ld\n", total);
    return 0;
}
