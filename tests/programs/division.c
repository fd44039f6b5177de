/* 32-bit, 64-bit and 128-bit division, carries and atomics. */
#include <stdio.h>

static __thread unsigned long calls;
static long counter;

static unsigned long power(unsigned long base, unsigned long exponent, unsigned long modulus) {
    unsigned long result = 1;
    for (calls++; exponent; exponent /= 2, base = (unsigned __int128)base * base % modulus)
        if (exponent % 2) result = (unsigned __int128)result * base % modulus;
    return result;
}

int main(int count, char **words) {
    long sum = words != 0;
    for (long at = count; at < 300; at++) {
        long big = (at - 150) * 0x123456789abL;
        sum += big / (at * 7 + 1) + big % (at + 3) + (int)big / (int)at + (unsigned)big % (unsigned)at;
        sum ^= power(at, big & 0xffff, 0xfffffffffffffc5UL);
        __atomic_fetch_add(&counter, sum & 7, __ATOMIC_SEQ_CST);
    }
    printf("%ld %ld %lu\n", sum, counter, calls);
    return 0;
}
