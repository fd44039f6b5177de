/* Single, double and quad arithmetic, comparisons, conversions and a change of rounding mode. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>

static double position[8][3], velocity[8][3];
volatile float third_top = 1, third_bottom = 3;

static void step(double dt) {
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) {
            double d[3], squared = 0.01;
            for (int k = 0; k < 3; k++) squared += (d[k] = position[j][k] - position[i][k]) * d[k];
            for (int k = 0; k < 3; k++) velocity[i][k] += dt * d[k] / (squared * sqrt(squared));
        }
    for (int i = 0; i < 8; i++)
        for (int k = 0; k < 3; k++) position[i][k] += dt * velocity[i][k];
}

int main(void) {
    for (int i = 0; i < 24; i++) position[i / 3][i % 3] = (i * 37 % 11) / 3.0f;
    long double total = 0;
    float least = 1e9f;
    for (int round = 0; round < 20; round++) {
        step(0.01);
        total += position[round % 8][0];
        least = position[1][1] < least ? (float)position[1][1] : least;
    }
    fesetround(FE_DOWNWARD);
    volatile float down = third_top / third_bottom;
    fesetround(FE_TONEAREST);
    printf("%.20Lg %a %a %ld %u\n", total, least, down, (long)(total * 1000), (unsigned)least);
    return 0;
}
