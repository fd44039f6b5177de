/* Varargs, switch tables, recursion, indirect and tail calls, structures, alloca and inline assembly. */
#include <alloca.h>
#include <stdarg.h>
#include <stdio.h>

struct pair { long whole; double part; };

static double mixed_sum(const char *kinds, ...) {
    va_list arguments;
    va_start(arguments, kinds);
    double sum = 0;
    for (; *kinds; kinds++) sum += *kinds == 'i' ? va_arg(arguments, long) : va_arg(arguments, double);
    va_end(arguments);
    return sum;
}

long ackermann(long m, long n) {
    return !m ? n + 1 : !n ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
}

__attribute__((noinline)) struct pair halve(struct pair it) {
    return (struct pair){it.whole / 2, it.part + it.whole % 2};
}

long (*volatile indirect)(long, long) = ackermann;

__attribute__((noinline)) long interpret(int operation, long value) {
    switch (operation) {
    case 0: return value + 3;
    case 1: return value * 5;
    case 2: return indirect(2, value & 7);
    case 3: return value ^ 0x5555;
    case 4: return halve((struct pair){value, 0.5}).whole;
    case 5: __asm__("add %1, 7, %0\n\tsllx %0, 1, %0" : "=r"(value) : "r"(value)); return value;
    case 6: return -value;
    default: return value >> 2;
    }
}

int main(int count, char **words) {
    long *history = alloca((count + 64) * sizeof(long)), value = words != 0;
    for (int at = 0; at < 64; at++) value += history[at] = interpret(at * 5 % 8, value);
    printf("%ld %ld %g\n", value, history[40], mixed_sum("ididdiidi", 1L, 2.5, 3L, 4.25, 5.0, 6L, 7L, 8.5, value));
    return 0;
}
