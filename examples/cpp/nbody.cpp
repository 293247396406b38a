// A cluster of stars under its own gravity, advanced on the device by the leapfrog method.
//
//   gcnrt c++ -O2 nbody.cpp -o nbody && gcnrt run ./nbody
//
// The cluster starts at rest and falls inwards. Its total energy must stay the same.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

struct Vector {
  double x = 0, y = 0, z = 0;

  Vector operator+(const Vector &v) const { return {x + v.x, y + v.y, z + v.z}; }
  Vector operator-(const Vector &v) const { return {x - v.x, y - v.y, z - v.z}; }
  Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  double squared() const { return x * x + y * y + z * z; }
};

struct Star {
  Vector position, velocity;
};

constexpr int STARS = 256, STEPS = 50;
constexpr double MASS = 1.0 / STARS, TIME_STEP = 0.02;

// One over the distance, softened so that close encounters stay finite.
static double nearness(const Vector &offset) { return 1 / std::sqrt(offset.squared() + 0.01); }

static void drift(Star *stars, double time) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < STARS; i++) stars[i].position = stars[i].position + stars[i].velocity * time;
}

static void kick(Star *stars, double time) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < STARS; i++) {
    Vector pull;
    for (int j = 0; j < STARS; j++) {
      Vector offset = stars[j].position - stars[i].position;
      double near = nearness(offset);
      pull = pull + offset * (MASS * near * near * near);
    }
    stars[i].velocity = stars[i].velocity + pull * time;
  }
}

// Prints the cluster's size and energy, and returns the energy.
static double report(const Star *stars, double time) {
  double energy = 0, spread = 0;
#pragma omp target teams distribute parallel for reduction(+ : energy, spread)
  for (int i = 0; i < STARS; i++) {
    spread += stars[i].position.squared() / STARS;
    energy += MASS * stars[i].velocity.squared() / 2;
    for (int j = 0; j < i; j++)
      energy -= MASS * MASS * nearness(stars[j].position - stars[i].position);
  }
  std::printf("time %.1f: radius %.3f, energy %.4f\n", time, std::sqrt(spread), energy);
  return energy;
}

int main() {
  std::mt19937 random;
  auto coordinate = [&] { return 2.0 * random() / std::mt19937::max() - 1; };
  std::vector<Star> cluster(STARS);
  for (Star &star : cluster) star.position = {coordinate(), coordinate(), coordinate()};

  Star *stars = cluster.data();
  double before, after;
#pragma omp target data map(stars[0 : STARS])
  {
    before = report(stars, 0);
    for (int step = 0; step < STEPS; step++) {
      drift(stars, TIME_STEP / 2);
      kick(stars, TIME_STEP);
      drift(stars, TIME_STEP / 2);
    }
    after = report(stars, STEPS * TIME_STEP);
  }
  return std::abs(after / before - 1) < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
