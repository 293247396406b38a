// Heat spreading through a plate, solved on the device by Jacobi iteration.
//
//   gcnrt cc -O2 heat.c -lm -o heat && gcnrt run ./heat heat.ppm
//
// The plate's edges are held at zero, and it starts as a sum of two of its own modes. Each mode
// fades at a known rate, so the program can compare its answer with the exact one.
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 128, STEPS = 200 };
static const double DIFFUSIVITY = 0.2;

typedef double Plate[SIDE][SIDE];
static Plate plates[2];

// The mode with `across` and `down` half-waves, after some steps.
static double mode(int across, int down, int x, int y, int steps) {
  double a = M_PI * across / (SIDE - 1), b = M_PI * down / (SIDE - 1);
  double fade = 1 - DIFFUSIVITY * (4 - 2 * cos(a) - 2 * cos(b));
  return pow(fade, steps) * sin(a * x) * sin(b * y);
}

static double exact(int x, int y, int steps) {
  return 70 * mode(1, 1, x, y, steps) + 30 * mode(5, 3, x, y, steps);
}

static void step(Plate from, Plate to) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++) {
      double around = from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1];
      to[y][x] = from[y][x] + DIFFUSIVITY * (around - 4 * from[y][x]);
    }
}

// Writes the plate as a PPM picture, from black through red and yellow to white.
static int draw(Plate plate, double hottest, const char *path) {
  FILE *file = fopen(path, "wb");
  if (!file) return 0;
  fprintf(file, "P6 %d %d 255\n", SIDE, SIDE);
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      for (int colour = 0; colour < 3; colour++)
        fputc(255 * fmin(1, fmax(0, 3 * plate[y][x] / hottest - colour)), file);
  return fclose(file) == 0;
}

int main(int argc, char **argv) {
  double hottest = 0, error = 0;
  int on_device = 0;

  // The plates stay on the device from the first step to the last.
#pragma omp target data map(plates)
  {
#pragma omp target teams distribute parallel for collapse(2)
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++) plates[0][y][x] = exact(x, y, 0);

    for (int done = 0; done < STEPS; done++) step(plates[done % 2], plates[1 - done % 2]);

#pragma omp target teams distribute parallel for collapse(2) reduction(max : hottest, error, on_device)
    for (int y = 0; y < SIDE; y++)
      for (int x = 0; x < SIDE; x++) {
        double heat = plates[STEPS % 2][y][x];
        hottest = fmax(hottest, heat);
        error = fmax(error, fabs(heat - exact(x, y, STEPS)));
        on_device = !omp_is_initial_device();
      }
  }

  printf("After %d steps on the %s, the hottest point of a %d x %d plate is at %.4f degrees.\n",
         STEPS, on_device ? "device" : "host", SIDE, SIDE, hottest);
  printf("No point is further than %.0e from the exact solution.\n", error);
  if (argc > 1) {
    if (!draw(plates[STEPS % 2], hottest, argv[1])) {
      perror(argv[1]);
      return EXIT_FAILURE;
    }
    printf("The picture is in %s.\n", argv[1]);
  }
  return error < 1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
